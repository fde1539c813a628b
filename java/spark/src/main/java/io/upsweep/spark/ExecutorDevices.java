package io.upsweep.spark;

import io.upsweep.Device;
import io.upsweep.DeviceUnavailableException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The devices of this executor, which last as long as it does. Tasks work on forks of them. */
final class ExecutorDevices {
  private static final int CPU = -1;
  private static final Map<Integer, Device> OPEN = new ConcurrentHashMap<>();

  private ExecutorDevices() {}

  /**
   * Returns the first of the GPUs that were assigned to a task, or the CPU if none was. A GPU that
   * was not assigned belongs to other tasks, so it is never taken.
   */
  static Device assigned(String... gpuAddresses) {
    int ordinal = gpuAddresses.length == 0 ? CPU : ordinal(gpuAddresses[0]);
    return OPEN.computeIfAbsent(ordinal, key -> key == CPU ? Device.cpu() : Device.cuda(key));
  }

  private static int ordinal(String address) {
    if (!address.matches("[0-9]{1,9}")) {
      throw new DeviceUnavailableException(
          "Spark assigned the GPU '" + address + "', but its discovery script must give ordinals");
    }
    return Integer.parseInt(address);
  }
}

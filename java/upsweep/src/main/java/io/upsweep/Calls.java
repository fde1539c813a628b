package io.upsweep;

import io.upsweep.internal.NativeDevice;
import io.upsweep.internal.NativeSpan;
import java.util.ArrayList;
import java.util.List;

/** A {@link Call} on each of several devices, which every thread opens in the same order. */
final class Calls implements AutoCloseable {
  private final List<Device> devices;
  private final List<Call> open = new ArrayList<>();
  private long plan;

  Calls(List<Device> devices) {
    this.devices = devices;
    try {
      devices.forEach(device -> open.add(device.call()));
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  long[] addresses() {
    return open.stream().mapToLong(Call::device).toArray();
  }

  /** Takes ownership, for the first device, of a native object that this call made. */
  Handle adopt(long made) {
    return open.get(0).adopt(made);
  }

  /** Returns the address of what {@link #adopt} took. */
  long admit(String name, Handle handle) {
    return handle.admit(name, devices.get(0));
  }

  /**
   * Returns an empty plan that carries the configuration until the end of the call. One per call.
   */
  long carrying(Configuration<?> configuration) {
    plan = Checks.notNull("configuration", configuration).makeNative(open.get(0).device(), 0);
    return plan;
  }

  /** {@code parts} must have one array on each device. */
  NativeSpan[] spans(String name, List<DeviceArray> parts) {
    if (!parts.stream().map(DeviceArray::device).toList().equals(devices)) {
      throw new IllegalArgumentException(name + ": belongs to another group");
    }
    NativeSpan[] spans = new NativeSpan[parts.size()];
    for (int member = 0; member < spans.length; member++) {
      spans[member] = open.get(member).span(name, parts.get(member));
    }
    return spans;
  }

  @Override
  public void close() {
    if (plan != 0) {
      NativeDevice.free(plan);
    }
    open.forEach(Call::close);
  }
}

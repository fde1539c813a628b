package io.upsweep.lambda;

import io.upsweep.ByteArray;
import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.internal.Core;
import java.util.Objects;

/** Map, select and scan of device arrays, whatever their type. They run on the output's device. */
final class Elements {
  private Elements() {}

  static void map(DeviceArray input, DeviceArray output, Closure function) {
    checkPair(input, output);
    new Router(output.device()).applyAsLong(Job.map(input, function, output));
  }

  static long select(DeviceArray input, DeviceArray output, Closure test) {
    Device device = Objects.requireNonNull(output, "output: is null").device();
    try (ByteArray flags = device.bytes(Objects.requireNonNull(input, "input: is null").length())) {
      new Router(device).applyAsLong(Job.map(input, test, flags));
      return device.compact(input, flags, output);
    }
  }

  /** {@code initial} is null for an inclusive scan. */
  static void scan(DeviceArray input, DeviceArray output, Long initial, Closure operator) {
    checkPair(input, output);
    new Router(output.device()).applyAsLong(Job.scan(input, operator, initial, output));
  }

  private static void checkPair(DeviceArray input, DeviceArray output) {
    long length = Objects.requireNonNull(input, "input: is null").length();
    if (Objects.requireNonNull(output, "output: is null").length() != length) {
      throw new IllegalArgumentException(
          "output: has " + output.length() + " elements, but " + length + " are needed");
    }
    long distance = Math.abs(Core.get().addressOf(output) - Core.get().addressOf(input));
    if (distance != 0 && distance < length * input.type().bytes()) {
      throw new IllegalArgumentException("output: overlaps the input without being it");
    }
  }
}

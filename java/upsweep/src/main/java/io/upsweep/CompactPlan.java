package io.upsweep;

import io.upsweep.internal.NativePlans;

/**
 * Runs a {@link Compact}: copies the elements whose flag (bytes or ints, one per element) is not
 * zero to the start of the output, and leaves the rest of it untouched. An output too short for
 * them gives {@link BadIndexException}. Going forward, the output may be the input.
 */
public final class CompactPlan extends Plan {
  CompactPlan(Device device, Compact compact, Handle handle) {
    super(device, compact, handle);
  }

  /** Writes the number of kept elements to an array of one element, without waiting. */
  public void run(DeviceArray input, DeviceArray flags, DeviceArray output, LongArray count) {
    try (Call call = device().call()) {
      NativePlans.compact(
          address(call),
          call.span("input", input),
          call.span("flags", flags),
          call.span("output", output),
          call.span("count", count));
    }
  }

  /** Waits, and returns the number of kept elements. */
  public long run(DeviceArray input, DeviceArray flags, DeviceArray output) {
    try (LongArray count = device().longs(1)) {
      run(input, flags, output, count);
      return count.get(0);
    }
  }
}

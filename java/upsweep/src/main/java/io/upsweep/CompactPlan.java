package io.upsweep;

import io.upsweep.internal.NativePlans;
import io.upsweep.internal.NativeSegments;

/**
 * Runs a {@link Compact}. Every run fills its outputs from their start, in the order of the input,
 * and leaves the rest of them untouched. An output that is too short gives {@link
 * BadIndexException}. Going forward, the first output may be the input. The number of kept elements
 * goes to {@code count}, an array of one element, without waiting.
 *
 * <p>Flags are bytes or ints, one per element. A run is a stretch of elements with equal bits.
 */
public final class CompactPlan extends Plan {
  CompactPlan(Device device, Compact compact, Handle handle) {
    super(device, compact, handle);
  }

  /** Keeps the elements whose flag is not zero. */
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

  /** Does the same, waits, and returns the count. */
  public long run(DeviceArray input, DeviceArray flags, DeviceArray output) {
    return awaitCount(count -> run(input, flags, output, count));
  }

  /** Keeps the indices of the flags that are not zero. The plan's type is that of the indices. */
  public void runIndices(DeviceArray flags, DeviceArray indices, LongArray count) {
    try (Call call = device().call()) {
      NativeSegments.indices(
          address(call),
          call.span("flags", flags),
          call.span("indices", indices),
          call.span("count", count));
    }
  }

  /** Does the same, waits, and returns the count. */
  public long runIndices(DeviceArray flags, DeviceArray indices) {
    return awaitCount(count -> runIndices(flags, indices, count));
  }

  /** Keeps the elements whose flag is not zero, and copies the others to {@code rest}. */
  public void partition(
      DeviceArray input, DeviceArray flags, DeviceArray kept, DeviceArray rest, LongArray count) {
    try (Call call = device().call()) {
      NativeSegments.partition(
          address(call),
          call.span("input", input),
          call.span("flags", flags),
          call.span("kept", kept),
          call.span("rest", rest),
          call.span("count", count));
    }
  }

  /** Does the same, waits, and returns the count. */
  public long partition(DeviceArray input, DeviceArray flags, DeviceArray kept, DeviceArray rest) {
    return awaitCount(count -> partition(input, flags, kept, rest, count));
  }

  /** Keeps one element of each run. */
  public void unique(DeviceArray input, DeviceArray output, LongArray count) {
    try (Call call = device().call()) {
      NativeSegments.unique(
          address(call),
          call.span("input", input),
          call.span("output", output),
          call.span("count", count));
    }
  }

  /** Does the same, waits, and returns the count. */
  public long unique(DeviceArray input, DeviceArray output) {
    return awaitCount(count -> unique(input, output, count));
  }

  /** Keeps one element of each run, and writes its length as an int or a long. */
  public void runLengthEncode(
      DeviceArray input, DeviceArray values, DeviceArray lengths, LongArray count) {
    try (Call call = device().call()) {
      NativeSegments.runLengthEncode(
          address(call),
          call.span("input", input),
          call.span("values", values),
          call.span("lengths", lengths),
          call.span("count", count));
    }
  }

  /** Does the same, waits, and returns the count. */
  public long runLengthEncode(DeviceArray input, DeviceArray values, DeviceArray lengths) {
    return awaitCount(count -> runLengthEncode(input, values, lengths, count));
  }
}

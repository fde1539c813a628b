package io.upsweep;

import io.upsweep.internal.NativePlans;
import io.upsweep.internal.NativeSegments;

/**
 * Runs a {@link Reduce}. An empty input gives the operator's identity. A float result has the same
 * bits on every run.
 */
public final class ReducePlan extends Plan {
  ReducePlan(Device device, Reduce reduce, Handle handle) {
    super(device, reduce, handle);
  }

  /** Writes the result to an array of one element, without waiting. */
  public void run(DeviceArray input, DeviceArray result) {
    try (Call call = device().call()) {
      NativePlans.reduce(address(call), call.span("input", input), call.span("result", result));
    }
  }

  /** Waits for the result, and returns it in the wrapper class of the element type. */
  public Number run(DeviceArray input) {
    return device().await(configuration().type(), result -> run(input, result));
  }

  /**
   * Writes one result for each segment from {@code offsets[s]} up to {@code offsets[s + 1]}. The
   * offsets (ints or longs) start at 0, never decrease and end at the length; others give {@link
   * BadIndexException}.
   */
  public void runByOffsets(DeviceArray input, DeviceArray offsets, DeviceArray results) {
    try (Call call = device().call()) {
      NativeSegments.reduceByOffsets(
          address(call),
          call.span("input", input),
          call.span("offsets", offsets),
          call.span("results", results));
    }
  }

  /**
   * For each run of consecutive keys (any type, one per element) that have equal bits, writes its
   * key and its result; and the number of runs to an array of one element. The rest of the outputs
   * is untouched. One that is too short gives {@link BadIndexException}.
   */
  public void runByKey(
      DeviceArray keys,
      DeviceArray input,
      DeviceArray uniqueKeys,
      DeviceArray results,
      LongArray count) {
    try (Call call = device().call()) {
      NativeSegments.reduceByKey(
          address(call),
          call.span("keys", keys),
          call.span("input", input),
          call.span("unique keys", uniqueKeys),
          call.span("results", results),
          call.span("count", count));
    }
  }

  /** Does the same, waits, and returns the count. */
  public long runByKey(
      DeviceArray keys, DeviceArray input, DeviceArray uniqueKeys, DeviceArray results) {
    return awaitCount(count -> runByKey(keys, input, uniqueKeys, results, count));
  }
}

package io.upsweep;

import io.upsweep.internal.NativePlans;

/** Runs a {@link TopK}. */
public final class TopKPlan extends Plan {
  TopKPlan(Device device, TopK topK, Handle handle) {
    super(device, topK, handle);
  }

  /** Takes at least {@code k} keys. Each output has {@code k} elements, and overlaps nothing. */
  public void run(DeviceArray keys, DeviceArray topKeys, DeviceArray indices) {
    runWithRoom(
        call ->
            NativePlans.topK(
                address(call),
                call.span("keys", keys),
                call.span("top keys", topKeys),
                call.span("indices", indices)));
  }

  /**
   * Selects from each segment, as {@link SortPlan#runByOffsets} has them. The outputs have {@code
   * k} elements for each. Where a segment has too few keys, the top keys stay as they were and the
   * indices are -1. Indices count from the start of {@code keys}.
   */
  public void runByOffsets(
      DeviceArray keys, DeviceArray offsets, DeviceArray topKeys, DeviceArray indices) {
    runWithRoom(
        call ->
            NativePlans.topKByOffsets(
                address(call),
                call.span("keys", keys),
                call.span("offsets", offsets),
                call.span("top keys", topKeys),
                call.span("indices", indices)));
  }
}

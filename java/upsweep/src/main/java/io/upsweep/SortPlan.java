package io.upsweep;

import io.upsweep.internal.NativePlans;

/** Runs a {@link Sort}. All arrays have one length; an output is its input or overlaps nothing. */
public final class SortPlan extends Plan {
  private final boolean sortsPairs;

  SortPlan(Device device, Sort sort, Handle handle) {
    super(device, sort, handle);
    this.sortsPairs = sort.hasValues();
  }

  /** Sorts keys alone, in place. */
  public void run(DeviceArray keys) {
    sortKeys(keys, keys);
  }

  /**
   * Sorts keys alone into {@code other}. A plan for pairs takes it as values, and sorts in place.
   */
  public void run(DeviceArray keys, DeviceArray other) {
    if (sortsPairs) {
      run(keys, other, keys, other);
    } else {
      sortKeys(keys, other);
    }
  }

  /** Sorts keys with their values. */
  public void run(
      DeviceArray keys, DeviceArray values, DeviceArray sortedKeys, DeviceArray sortedValues) {
    runWithRoom(
        call ->
            NativePlans.sortPairs(
                address(call),
                call.span("keys", keys),
                call.span("values", values),
                call.span("sorted keys", sortedKeys),
                call.span("sorted values", sortedValues)));
  }

  /**
   * Sorts each segment from {@code offsets[s]} up to {@code offsets[s + 1]}. The offsets (ints or
   * longs) start at 0, never decrease and end at the length; others give {@link BadIndexException},
   * and leave the output as it was.
   */
  public void runByOffsets(DeviceArray keys, DeviceArray offsets, DeviceArray sortedKeys) {
    runWithRoom(
        call ->
            NativePlans.sortByOffsets(
                address(call),
                call.span("keys", keys),
                call.span("offsets", offsets),
                call.span("sorted keys", sortedKeys)));
  }

  /** Sorts each segment's keys with their values, by the same rules for the offsets. */
  public void runByOffsets(
      DeviceArray keys,
      DeviceArray values,
      DeviceArray offsets,
      DeviceArray sortedKeys,
      DeviceArray sortedValues) {
    runWithRoom(
        call ->
            NativePlans.sortPairsByOffsets(
                address(call),
                call.span("keys", keys),
                call.span("values", values),
                call.span("offsets", offsets),
                call.span("sorted keys", sortedKeys),
                call.span("sorted values", sortedValues)));
  }

  private void sortKeys(DeviceArray keys, DeviceArray sortedKeys) {
    runWithRoom(
        call ->
            NativePlans.sort(
                address(call), call.span("keys", keys), call.span("sorted keys", sortedKeys)));
  }
}

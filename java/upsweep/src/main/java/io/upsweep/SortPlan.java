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
    try (Call call = device().call()) {
      NativePlans.sortPairs(
          address(call),
          call.span("keys", keys),
          call.span("values", values),
          call.span("sorted keys", sortedKeys),
          call.span("sorted values", sortedValues));
    }
  }

  private void sortKeys(DeviceArray keys, DeviceArray sortedKeys) {
    try (Call call = device().call()) {
      NativePlans.sort(
          address(call), call.span("keys", keys), call.span("sorted keys", sortedKeys));
    }
  }
}

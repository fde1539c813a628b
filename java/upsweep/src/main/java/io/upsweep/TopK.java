package io.upsweep;

import io.upsweep.internal.NativePlans;

/**
 * Configures the selection of the first {@code k} keys in the order of a {@link Sort}, with their
 * indices. Among equal keys, the lowest index comes first.
 */
public final class TopK extends Configuration<TopKPlan> {
  private final long count;

  private TopK(Type keys, long count, int flags) {
    super(keys, flags, count);
    this.count = count;
  }

  /** Returns a selection of the {@code k} largest keys, largest first, with {@code int} indices. */
  public static TopK of(Type keys, long k) {
    return new TopK(keys, Checks.notNegative("k", k), 0);
  }

  /** Selects the smallest keys, smallest first. */
  public TopK smallest() {
    return new TopK(type, count, flags | REVERSED);
  }

  /** Compares integers as unsigned. */
  public TopK unsigned() {
    return new TopK(type, count, flags | UNSIGNED);
  }

  /** Writes {@code long} indices, which more than 2^31 keys need. */
  public TopK longIndices() {
    return new TopK(type, count, flags | LONG_INDICES);
  }

  @Override
  public String toString() {
    return ("TopK.of(" + type + ", " + count + ")")
        + option(REVERSED, "smallest")
        + option(UNSIGNED, "unsigned")
        + option(LONG_INDICES, "longIndices");
  }

  @Override
  long makeNative(long device, long capacity) {
    return NativePlans.planTopK(
        device, typeCode(), count, has(REVERSED), indexTypeCode(), capacity);
  }

  @Override
  TopKPlan wrap(Device device, Handle handle) {
    return new TopKPlan(device, this, handle);
  }
}

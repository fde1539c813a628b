package io.upsweep;

import io.upsweep.internal.NativePlans;

/**
 * Configures the finding of the indices that put keys in the order of a {@link Sort}. The indices
 * of equal keys always ascend.
 */
public final class Argsort extends Configuration<ArgsortPlan> {
  private Argsort(Type keys, int flags) {
    super(keys, flags, 0);
  }

  /** Returns an ascending argsort with {@code int} indices. */
  public static Argsort of(Type keys) {
    return new Argsort(keys, 0);
  }

  /** Puts the index of the largest key first. */
  public Argsort descending() {
    return new Argsort(type, flags | REVERSED);
  }

  /** Compares integers as unsigned. */
  public Argsort unsigned() {
    return new Argsort(type, flags | UNSIGNED);
  }

  /** Writes {@code long} indices, which more than 2^31 keys need. */
  public Argsort longIndices() {
    return new Argsort(type, flags | LONG_INDICES);
  }

  @Override
  public String toString() {
    return ("Argsort.of(" + type + ")")
        + option(REVERSED, "descending")
        + option(UNSIGNED, "unsigned")
        + option(LONG_INDICES, "longIndices");
  }

  @Override
  long makeNative(long device, long capacity) {
    return NativePlans.planArgsort(device, typeCode(), has(REVERSED), indexTypeCode(), capacity);
  }

  @Override
  ArgsortPlan wrap(Device device, Handle handle) {
    return new ArgsortPlan(device, this, handle);
  }
}

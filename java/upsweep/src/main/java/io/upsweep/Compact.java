package io.upsweep;

import io.upsweep.internal.NativePlans;

/** Configures the keeping of an array's flagged elements, or of one of each run of equal ones. */
public final class Compact extends Configuration<CompactPlan> {
  private Compact(Type type, int flags) {
    super(type, flags, 0);
  }

  /** Returns a compaction that keeps the elements in order. */
  public static Compact of(Type type) {
    return new Compact(type, 0);
  }

  /** Writes the kept elements in reverse order, still from the start of the output. */
  public Compact backward() {
    return new Compact(type, REVERSED);
  }

  @Override
  public String toString() {
    return "Compact.of(" + type + ")" + option(REVERSED, "backward");
  }

  @Override
  long makeNative(long device, long capacity) {
    return NativePlans.planCompact(device, typeCode(), has(REVERSED), capacity);
  }

  @Override
  CompactPlan wrap(Device device, Handle handle) {
    return new CompactPlan(device, this, handle);
  }
}

package io.upsweep;

import io.upsweep.internal.NativePlans;

/** Configures prefix sums, products, minima and maxima. */
public final class Scan extends Configuration<ScanPlan> {
  private final Op op;

  private Scan(Type type, Op op, int flags) {
    super(type, flags, Checks.notNull("op", op).ordinal());
    this.op = op;
  }

  /** Returns an inclusive, forward scan. */
  public static Scan of(Type type, Op op) {
    return new Scan(type, op, 0);
  }

  /** Returns the scan that suits two arrays: of longs if it goes from ints to longs. */
  static Scan between(DeviceArray input, DeviceArray output, Op op) {
    boolean widens = input instanceof IntArray && output instanceof LongArray;
    return of(widens ? Type.LONG : Checks.notNull("input", input).type(), op);
  }

  /** Leaves each element out of its own result; the first result is the operator's identity. */
  public Scan exclusive() {
    return new Scan(type, op, flags | EXCLUSIVE);
  }

  /** Counts each element in its own result, which is the default. */
  public Scan inclusive() {
    return new Scan(type, op, flags & ~EXCLUSIVE);
  }

  /** Accumulates from the last element; results keep their positions. */
  public Scan backward() {
    return new Scan(type, op, flags | REVERSED);
  }

  /** Compares integers as unsigned. */
  public Scan unsigned() {
    return new Scan(type, op, flags | UNSIGNED);
  }

  @Override
  public String toString() {
    return "Scan.of("
        + type
        + ", "
        + op
        + ")"
        + option(EXCLUSIVE, "exclusive")
        + option(REVERSED, "backward")
        + option(UNSIGNED, "unsigned");
  }

  @Override
  long makeNative(long device, long capacity) {
    return NativePlans.planScan(
        device, typeCode(), op.ordinal(), has(EXCLUSIVE), has(REVERSED), capacity);
  }

  @Override
  ScanPlan wrap(Device device, Handle handle) {
    return new ScanPlan(device, this, handle);
  }
}

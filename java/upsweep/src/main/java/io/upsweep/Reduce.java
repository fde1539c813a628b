package io.upsweep;

import io.upsweep.internal.NativePlans;

/** Configures the sum, product, minimum or maximum of an array, or of each of its segments. */
public final class Reduce extends Configuration<ReducePlan> {
  private final Op op;

  private Reduce(Type type, Op op, int flags) {
    super(type, flags, Checks.notNull("op", op).ordinal());
    this.op = op;
  }

  /** Returns a reduction whose result has the type of its input. */
  public static Reduce of(Type type, Op op) {
    return new Reduce(type, op, 0);
  }

  /** Compares integers as unsigned. */
  public Reduce unsigned() {
    return new Reduce(type, op, UNSIGNED);
  }

  @Override
  public String toString() {
    return "Reduce.of(" + type + ", " + op + ")" + option(UNSIGNED, "unsigned");
  }

  @Override
  long makeNative(long device, long capacity) {
    return NativePlans.planReduce(device, typeCode(), op.ordinal(), capacity);
  }

  @Override
  ReducePlan wrap(Device device, Handle handle) {
    return new ReducePlan(device, this, handle);
  }
}

package io.upsweep;

import io.upsweep.internal.NativeGroup;

/** A sparse matrix whose rows are shared among a {@link DeviceGroup}, by their entries. */
public final class PartitionedMatrix implements AutoCloseable {
  private final DeviceGroup group;
  private final Handle handle;
  private final Type type;
  private final long[] starts;
  private final long columns;

  PartitionedMatrix(DeviceGroup group, Calls calls, long matrix, Type type) {
    this.group = group;
    this.handle = calls.adopt(matrix);
    this.type = type;
    this.starts = NativeGroup.startsOfMatrix(matrix);
    this.columns = NativeGroup.columnsOfMatrix(matrix);
  }

  /** Returns the type of the entries, and of the vectors that it multiplies. */
  public Type type() {
    return type;
  }

  /** Returns the number of rows. */
  public long rows() {
    return starts[starts.length - 1];
  }

  /** Returns the number of columns. */
  public long columns() {
    return columns;
  }

  /** Returns a new array of zeros that is shared out as the rows are, to be the {@code y}. */
  public PartitionedArray newResult() {
    return group.partitioned(type, starts);
  }

  /** Computes y = A x. */
  public void multiply(ReplicatedArray x, PartitionedArray y) {
    multiply(x, y, 1, 0);
  }

  /** Computes y = alpha A x + beta y. With {@code beta} 0, {@code y} is not read. */
  public void multiply(ReplicatedArray x, PartitionedArray y, double alpha, double beta) {
    try (Calls calls = group.calls()) {
      NativeGroup.multiply(
          calls.admit("matrix", handle),
          calls.spans("x", Checks.notNull("x", x).copies),
          DeviceGroup.spans(calls, "y", y),
          alpha,
          beta);
    }
  }

  /** Frees the memory, after any call that is using it. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return rows() + " x " + columns + " " + type.primitive + " matrix on " + group;
  }
}

package io.upsweep;

import io.upsweep.internal.NativeMatrix;
import io.upsweep.internal.NativeSpan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/**
 * A sparse matrix of floats, doubles or ints, planned once and multiplied many times. A device
 * makes them: see {@link Matrices}.
 *
 * <p>A call with an output runs on the device of that output: this matrix's own, or a fork of it.
 */
@SuppressWarnings("try") // Some calls are opened only to keep the matrix alive.
public final class SparseMatrix implements AutoCloseable {
  private final Handle handle;
  private final Type type;
  private final long rows;
  private final long columns;
  private final long entries;

  private SparseMatrix(Call call, long matrix, Type type) {
    this.handle = call.adopt(matrix);
    this.type = type;
    long[] shape = new long[3];
    NativeMatrix.shape(matrix, shape);
    this.rows = shape[0];
    this.columns = shape[1];
    this.entries = shape[2];
  }

  /** How the arrays that a matrix is made from give its rows. */
  enum Source {
    CSR("row offsets"),
    COORDINATES("row indices");

    private final String rowArrayName;

    Source(String rowArrayName) {
      this.rowArrayName = rowArrayName;
    }

    SparseMatrix fromHeap(
        Device device,
        long rows,
        long columns,
        int[] rowArray,
        int[] columnIndices,
        Type type,
        Object values) {
      return device.make(
          call -> {
            long matrix =
                NativeMatrix.fromHeap(
                    call.device(),
                    this == CSR,
                    Checks.notNegative("rows", rows),
                    Checks.notNegative("columns", columns),
                    Checks.notNull(rowArrayName, rowArray),
                    Checks.notNull("column indices", columnIndices),
                    type.code,
                    Checks.notNull("values", values));
            return new SparseMatrix(call, matrix, type);
          });
    }

    SparseMatrix fromDevice(
        Device device,
        long rows,
        long columns,
        DeviceArray rowArray,
        DeviceArray columnIndices,
        DeviceArray values) {
      return device.make(
          call -> {
            long matrix =
                NativeMatrix.fromDevice(
                    call.device(),
                    this == CSR,
                    Checks.notNegative("rows", rows),
                    Checks.notNegative("columns", columns),
                    call.span(rowArrayName, rowArray),
                    call.span("column indices", columnIndices),
                    call.span("values", values));
            return new SparseMatrix(call, matrix, values.type());
          });
    }
  }

  static SparseMatrix read(Device device, Path path, Type type) {
    byte[] name = FileNames.bytesOf("path", path);
    int code = Checks.notNull("type", type).code;
    return device.make(
        call -> {
          try {
            return new SparseMatrix(
                call, NativeMatrix.readMatrixMarket(call.device(), name, code), type);
          } catch (IOException error) {
            throw new UncheckedIOException(error.getMessage(), error);
          }
        });
  }

  /** Returns the device that made this matrix. */
  public Device device() {
    return handle.device;
  }

  /** Returns the type of the entries, and of the vectors that it multiplies. */
  public Type type() {
    return type;
  }

  /** Returns the number of rows. */
  public long rows() {
    return rows;
  }

  /** Returns the number of columns. */
  public long columns() {
    return columns;
  }

  /** Returns the number of entries after adding duplicates; explicit zeros count. */
  public long entries() {
    return entries;
  }

  /** Says how the matrix is stored: for example, "7 diagonals, one value for each". */
  public String layout() {
    try (Call call = device().call()) {
      return NativeMatrix.layout(own());
    }
  }

  /** Returns the bytes of the matrix that a multiply reads, divided by {@link #entries}. */
  public double bytesPerEntry() {
    try (Call call = device().call()) {
      return NativeMatrix.bytesPerEntry(own());
    }
  }

  /** Computes y = A x. */
  public void multiply(DeviceArray x, DeviceArray y) {
    multiply(x, y, 1, 0);
  }

  /**
   * Computes y = alpha A x + beta y, with the same bits on every run. With {@code beta} 0, {@code
   * y} is not read.
   */
  public void multiply(DeviceArray x, DeviceArray y, double alpha, double beta) {
    Device device = Checks.notNull("y", y).device();
    try (Call call = device.call()) {
      NativeMatrix.multiply(
          handle.admit("matrix", device), call.span("x", x), call.span("y", y), alpha, beta);
    }
  }

  /** Computes y = alpha A x + beta y, with the arguments in the order of BLAS. */
  public void multiply(double alpha, DeviceArray x, double beta, DeviceArray y) {
    multiply(x, y, alpha, beta);
  }

  /** Returns the transpose: a new matrix on the same device, planned for itself. */
  public SparseMatrix transpose() {
    return device().make(call -> new SparseMatrix(call, NativeMatrix.transpose(own()), type));
  }

  /** Writes the {@code min(rows(), columns())} diagonal elements, 0 where there is no entry. */
  public void diagonal(DeviceArray output) {
    write(output, NativeMatrix::diagonal);
  }

  /** Writes the {@code rows() + 1} offsets of the matrix as CSR, to ints or longs. */
  public void rowOffsets(DeviceArray output) {
    write(output, NativeMatrix::rowOffsets);
  }

  /** Writes the column of each entry, row by row and ascending, to ints or longs. */
  public void columnIndices(DeviceArray output) {
    write(output, NativeMatrix::columnIndices);
  }

  /** Writes the value of each entry, in the order of {@link #columnIndices}. */
  public void values(DeviceArray output) {
    write(output, NativeMatrix::values);
  }

  /**
   * Replaces the values, and keeps the plan. They come as those did that the matrix was made from:
   * as many, in that order. For a file or a transpose, they come as {@link #values} writes them.
   */
  public void setValues(DeviceArray values) {
    try (Call call = device().call()) {
      NativeMatrix.setValues(own(), call.span("values", values));
    }
  }

  /** As {@link #setValues(DeviceArray)}. */
  public void setValues(double[] values) {
    setHeapValues(Type.DOUBLE, values);
  }

  /** As {@link #setValues(DeviceArray)}. */
  public void setValues(float[] values) {
    setHeapValues(Type.FLOAT, values);
  }

  /** As {@link #setValues(DeviceArray)}. */
  public void setValues(int[] values) {
    setHeapValues(Type.INT, values);
  }

  private void setHeapValues(Type given, Object values) {
    try (Call call = device().call()) {
      NativeMatrix.setHeapValues(own(), given.code, Checks.notNull("values", values));
    }
  }

  private interface Writer {
    void write(long matrix, NativeSpan output);
  }

  private void write(DeviceArray output, Writer writer) {
    Device device = Checks.notNull("output", output).device();
    try (Call call = device.call()) {
      writer.write(handle.admit("matrix", device), call.span("output", output));
    }
  }

  /** Returns the address for use in the call that is open on this matrix's device. */
  private long own() {
    return handle.admit("matrix", device());
  }

  /** Frees the memory, after any call that is using it. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return rows
        + " x "
        + columns
        + " "
        + type.primitive
        + " matrix with "
        + entries
        + " entries on "
        + device();
  }
}

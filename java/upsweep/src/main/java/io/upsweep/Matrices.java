package io.upsweep;

import static io.upsweep.SparseMatrix.Source.COORDINATES;
import static io.upsweep.SparseMatrix.Source.CSR;

import java.nio.file.Path;

/**
 * The ways to make a {@link SparseMatrix}, which every {@link Device} has. A matrix keeps its own
 * copy of the entries. Duplicates add, in the order given.
 */
public sealed interface Matrices permits Device {
  /**
   * Makes a matrix from zero-based CSR: {@code rows + 1} offsets, and a column and a value per
   * entry. A row's columns may come in any order.
   */
  default SparseMatrix csr(
      long rows, long columns, int[] rowOffsets, int[] columnIndices, double[] values) {
    return CSR.fromHeap(
        (Device) this, rows, columns, rowOffsets, columnIndices, Type.DOUBLE, values);
  }

  /** As {@link #csr(long, long, int[], int[], double[])}, for floats. */
  default SparseMatrix csr(
      long rows, long columns, int[] rowOffsets, int[] columnIndices, float[] values) {
    return CSR.fromHeap(
        (Device) this, rows, columns, rowOffsets, columnIndices, Type.FLOAT, values);
  }

  /** As {@link #csr(long, long, int[], int[], double[])}, for ints, which wrap. */
  default SparseMatrix csr(
      long rows, long columns, int[] rowOffsets, int[] columnIndices, int[] values) {
    return CSR.fromHeap((Device) this, rows, columns, rowOffsets, columnIndices, Type.INT, values);
  }

  /**
   * As {@link #csr(long, long, int[], int[], double[])}, from device arrays, whose indices may be
   * longs too.
   */
  default SparseMatrix csr(
      long rows,
      long columns,
      DeviceArray rowOffsets,
      DeviceArray columnIndices,
      DeviceArray values) {
    return CSR.fromDevice((Device) this, rows, columns, rowOffsets, columnIndices, values);
  }

  /** Makes a matrix from a zero-based row, a column and a value per entry, in any order. */
  default SparseMatrix coordinates(
      long rows, long columns, int[] rowIndices, int[] columnIndices, double[] values) {
    return COORDINATES.fromHeap(
        (Device) this, rows, columns, rowIndices, columnIndices, Type.DOUBLE, values);
  }

  /** As {@link #coordinates(long, long, int[], int[], double[])}, for floats. */
  default SparseMatrix coordinates(
      long rows, long columns, int[] rowIndices, int[] columnIndices, float[] values) {
    return COORDINATES.fromHeap(
        (Device) this, rows, columns, rowIndices, columnIndices, Type.FLOAT, values);
  }

  /** As {@link #coordinates(long, long, int[], int[], double[])}, for ints, which wrap. */
  default SparseMatrix coordinates(
      long rows, long columns, int[] rowIndices, int[] columnIndices, int[] values) {
    return COORDINATES.fromHeap(
        (Device) this, rows, columns, rowIndices, columnIndices, Type.INT, values);
  }

  /**
   * As {@link #coordinates(long, long, int[], int[], double[])}, from device arrays, whose indices
   * may be longs too.
   */
  default SparseMatrix coordinates(
      long rows,
      long columns,
      DeviceArray rowIndices,
      DeviceArray columnIndices,
      DeviceArray values) {
    return COORDINATES.fromDevice((Device) this, rows, columns, rowIndices, columnIndices, values);
  }

  /**
   * Reads a Matrix Market file, plain or gzipped.
   *
   * @throws java.io.UncheckedIOException with the path, the line and the cause, if the file cannot
   *     be read or is malformed
   */
  default SparseMatrix readMatrixMarket(Path path, Type type) {
    return SparseMatrix.read((Device) this, path, type);
  }

  /** As {@link #readMatrixMarket(Path, Type)}. */
  default SparseMatrix readMatrixMarket(String path, Type type) {
    return readMatrixMarket(Path.of(Checks.notNull("path", path)), type);
  }
}

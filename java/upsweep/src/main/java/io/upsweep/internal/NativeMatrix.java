package io.upsweep.internal;

import java.io.IOException;

/** Sparse matrices, under the rules of {@link NativeDevice}. */
public final class NativeMatrix {
  private NativeMatrix() {}

  /** Makes a matrix. With {@code csr}, {@code rowArray} holds offsets, and otherwise indices. */
  public static native long fromHeap(
      long device,
      boolean csr,
      long rows,
      long columns,
      int[] rowArray,
      int[] columnIndices,
      int type,
      Object values);

  /** As {@link #fromHeap}. */
  public static native long fromDevice(
      long device,
      boolean csr,
      long rows,
      long columns,
      NativeSpan rowArray,
      NativeSpan columnIndices,
      NativeSpan values);

  /** Makes the transpose. */
  public static native long transpose(long matrix);

  /** Reads a matrix from the file whose name has these bytes. */
  public static native long readMatrixMarket(long device, byte[] path, int type) throws IOException;

  /** Writes the numbers of rows, columns and entries. */
  public static native void shape(long matrix, long[] result);

  /** Computes y = alpha A x + beta y. */
  public static native void multiply(
      long matrix, NativeSpan x, NativeSpan y, double alpha, double beta);

  /** Writes the diagonal. */
  public static native void diagonal(long matrix, NativeSpan output);

  /** Writes CSR's offsets. */
  public static native void rowOffsets(long matrix, NativeSpan output);

  /** Writes CSR's columns. */
  public static native void columnIndices(long matrix, NativeSpan output);

  /** Writes CSR's values. */
  public static native void values(long matrix, NativeSpan output);

  /** Replaces the values. */
  public static native void setValues(long matrix, NativeSpan values);

  /** Replaces the values with those of a heap array. */
  public static native void setHeapValues(long matrix, int type, Object values);

  /** Describes how the matrix is stored. */
  public static native String layout(long matrix);

  /** Returns what a multiply reads for each entry. */
  public static native double bytesPerEntry(long matrix);
}

package io.upsweep.internal;

import java.io.IOException;

/** Sparse matrices, under the rules of {@link NativeDevice}. */
public final class NativeMatrix {
  private NativeMatrix() {}

  /** Makes a matrix from CSR arrays. */
  public static native long fromCsr(
      long device,
      long rows,
      long columns,
      int[] rowOffsets,
      int[] columnIndices,
      int type,
      Object values);

  /** Reads a matrix from the file whose name has these bytes. */
  public static native long readMatrixMarket(long device, byte[] path, int type) throws IOException;

  /** Writes the numbers of rows, columns and entries. */
  public static native void shape(long matrix, long[] result);

  /** Computes y = alpha A x + beta y. */
  public static native void multiply(
      long matrix, NativeSpan x, NativeSpan y, double alpha, double beta);
}

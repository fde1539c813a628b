package io.upsweep.internal;

import java.io.IOException;

/** Groups of devices. A {@code plan} stands for its configuration; a sort's values may be null. */
public final class NativeGroup {
  private NativeGroup() {}

  public static native int[] usableGpus();

  /** With null weights, speeds are measured. */
  public static native long group(long[] devices, double[] weights);

  public static native void weights(long group, double[] result);

  public static native long[] split(long group, long length);

  public static native void copy(long group, NativeSpan[] source, NativeSpan[] destination);

  public static native void scan(long group, long plan, NativeSpan[] data);

  public static native void reduce(long group, long plan, NativeSpan[] input, NativeHost result);

  public static native void sort(long group, long plan, NativeSpan[] keys, NativeSpan[] values);

  public static native long csr(
      long group,
      long rows,
      long columns,
      NativeHost rowOffsets,
      NativeHost columnIndices,
      NativeHost values);

  public static native long readMatrixMarket(long group, byte[] path, int type) throws IOException;

  public static native long[] startsOfMatrix(long matrix);

  public static native long columnsOfMatrix(long matrix);

  public static native void multiply(
      long matrix, NativeSpan[] x, NativeSpan[] y, double alpha, double beta);
}

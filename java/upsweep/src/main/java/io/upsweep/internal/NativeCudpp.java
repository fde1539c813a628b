package io.upsweep.internal;

/**
 * The layer behind {@code cudpp.h}, with that header's numbers. A failure is a {@link CodedFailure}
 * that holds a {@code CUDPPResult}.
 */
public final class NativeCudpp {
  private NativeCudpp() {}

  public static native long createLibrary();

  public static native void checkLibrary(long library);

  public static native void destroyLibrary(long library);

  public static native long createPlan(
      int algorithm, int op, int datatype, int options, long n, long rows, long rowPitch);

  public static native void destroyPlan(long plan);

  public static native long createMatrix(
      int algorithm,
      int datatype,
      long entries,
      long rows,
      Location values,
      Location rowStarts,
      Location columns);

  public static native void destroyMatrix(long matrix);

  public static native void multiply(long matrix, Location y, Location x);

  public static native void scan(long plan, Location out, Location in, long n, long rows);

  public static native void segmentedScan(
      long plan, Location out, Location in, Location flags, long n);

  public static native void compact(
      long plan, Location out, Location count, Location in, Location flags, long n);

  public static native void reduce(long plan, Location out, Location in, long n);

  public static native void sort(long plan, boolean merge, Location keys, Location values, long n);

  public static native void sortByBits(
      long plan, Location keys, Location values, int keyBits, long n);

  public static native void random(long plan, Location out, long n);

  public static native void seedRandom(long plan, int seed);
}

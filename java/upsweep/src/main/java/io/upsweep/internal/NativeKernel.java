package io.upsweep.internal;

/** The caller's own kernels, under the rules of {@link NativeDevice}. Text is in UTF-8. */
public final class NativeKernel {
  // The kinds of argument. That of an integer is its size in bytes.
  public static final int ADDRESS = -1;
  public static final int ARRAY = -2;
  public static final int FLOAT = -3;
  public static final int DOUBLE = -4;
  public static final int STRUCT = -5;

  private NativeKernel() {}

  /** Returns why NVRTC cannot be loaded; empty if it can. */
  public static native String compilerProblem();

  /** Writes a kernel for each name. */
  public static native void compile(byte[] source, byte[][] names, byte[][] options, long[] result);

  /** Makes a kernel from PTX. */
  public static native long fromPtx(byte[] ptx, byte[] name);

  /** Returns the kernel's name and parameter types. */
  public static native String signature(long kernel);

  /**
   * Enqueues a kernel.
   *
   * @param shape blocks and threads in x, y and z, shared bytes, and 1 if cooperative
   * @param kindsAndBits two for each argument
   * @param objects one for each argument: an array's {@link NativeSpan}, or a struct's bytes
   */
  public static native void launch(
      long kernel, long device, long[] shape, long[] kindsAndBits, Object[] objects);

  /** See {@link Core#waitForReport}. */
  public static native void waitForReport(long device, long pinned, long[] report);

  /** Returns how many such blocks the GPU runs at once. */
  public static native int residentBlocks(long kernel, long device, int threads, int sharedBytes);
}

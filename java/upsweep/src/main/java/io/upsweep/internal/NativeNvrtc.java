package io.upsweep.internal;

/** The compiler. A failure is a {@link CodedFailure} with an {@code nvrtcResult} and the log. */
public final class NativeNvrtc {
  // Positions in the result of compile. A symbol for each name follows.
  public static final int LOG = 0;
  public static final int PTX = 1;
  public static final int CUBIN = 2;
  public static final int SYMBOLS = 3;

  private NativeNvrtc() {}

  /** Returns 13000 for 13.0. */
  public static native int version();

  /** Names the CUDA toolkit to look in first, if NVRTC is not loaded yet. */
  public static native void preferToolkit(byte[] root);

  /** With {@code likeNvcc}, the standard headers exist and the code is for the thread's GPU. */
  public static native byte[][] compile(
      byte[] source,
      byte[] fileName,
      byte[][] headerNames,
      byte[][] headers,
      byte[][] options,
      byte[][] names,
      boolean likeNvcc);
}

package jcuda.driver;

/** The flags of {@link JCudaDriver#cuStreamCreate}. */
public final class CUstream_flags {
  public static final int CU_STREAM_DEFAULT = 0;
  public static final int CU_STREAM_NON_BLOCKING = 1;

  private CUstream_flags() {}
}

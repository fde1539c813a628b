package jcuda.driver;

/** The flags of {@link JCudaDriver#cuCtxCreate}. */
public final class CUctx_flags {
  public static final int CU_CTX_SCHED_AUTO = 0;
  public static final int CU_CTX_SCHED_SPIN = 1;
  public static final int CU_CTX_SCHED_YIELD = 2;
  public static final int CU_CTX_SCHED_BLOCKING_SYNC = 4;
  public static final int CU_CTX_BLOCKING_SYNC = 4;
  public static final int CU_CTX_MAP_HOST = 8;
  public static final int CU_CTX_LMEM_RESIZE_TO_MAX = 16;

  private CUctx_flags() {}
}

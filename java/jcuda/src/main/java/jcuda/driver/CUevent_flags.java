package jcuda.driver;

/** The flags of {@link JCudaDriver#cuEventCreate}. */
public final class CUevent_flags {
  public static final int CU_EVENT_DEFAULT = 0;
  public static final int CU_EVENT_BLOCKING_SYNC = 1;
  public static final int CU_EVENT_DISABLE_TIMING = 2;

  private CUevent_flags() {}
}

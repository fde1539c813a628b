package jcuda.runtime;

import io.upsweep.internal.LegacyCalls;

/** Who may use a device. */
public final class cudaComputeMode {
  public static final int cudaComputeModeDefault = 0;
  public static final int cudaComputeModeExclusive = 1;
  public static final int cudaComputeModeProhibited = 2;
  public static final int cudaComputeModeExclusiveProcess = 3;

  private cudaComputeMode() {}

  /** Returns the constant's name. */
  public static String stringFor(int n) {
    return LegacyCalls.nameOf(cudaComputeMode.class, n);
  }
}

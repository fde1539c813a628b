package jcuda.jcudpp;

import io.upsweep.internal.LegacyCalls;

/** What scans and reductions combine elements with. */
public final class CUDPPOperator {
  public static final int CUDPP_ADD = 0;
  public static final int CUDPP_MULTIPLY = 1;
  public static final int CUDPP_MIN = 2;
  public static final int CUDPP_MAX = 3;
  public static final int CUDPP_OPERATOR_INVALID = 4;

  private CUDPPOperator() {}

  /** Returns the constant's name. */
  public static String stringFor(int n) {
    return LegacyCalls.nameOf(CUDPPOperator.class, n);
  }
}

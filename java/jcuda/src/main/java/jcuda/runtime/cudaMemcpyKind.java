package jcuda.runtime;

import io.upsweep.internal.LegacyCalls;

/** The direction of a copy. */
public final class cudaMemcpyKind {
  public static final int cudaMemcpyHostToHost = 0;
  public static final int cudaMemcpyHostToDevice = 1;
  public static final int cudaMemcpyDeviceToHost = 2;
  public static final int cudaMemcpyDeviceToDevice = 3;
  public static final int cudaMemcpyDefault = 4;

  private cudaMemcpyKind() {}

  /** Returns the constant's name. */
  public static String stringFor(int n) {
    return LegacyCalls.nameOf(cudaMemcpyKind.class, n);
  }
}

package jcuda.jcudpp;

import io.upsweep.internal.LegacyCalls;

/**
 * What a plan does. Planning one that {@link JCudpp} has no call for is an illegal configuration.
 * Use the names: the numbers are not those of the C header.
 */
public final class CUDPPAlgorithm {
  public static final int CUDPP_SCAN = 0;
  public static final int CUDPP_SEGMENTED_SCAN = 1;
  public static final int CUDPP_COMPACT = 2;
  public static final int CUDPP_REDUCE = 3;
  public static final int CUDPP_SORT_RADIX = 4;
  public static final int CUDPP_SORT_MERGE = Numbering.OURS + 5;
  public static final int CUDPP_SORT_STRING = Numbering.OURS + 6;
  public static final int CUDPP_SPMVMULT = Numbering.OURS + 7;
  public static final int CUDPP_RAND_MD5 = Numbering.OURS + 8;
  public static final int CUDPP_TRIDIAGONAL = Numbering.OURS + 9;
  public static final int CUDPP_COMPRESS = Numbering.OURS + 10;
  public static final int CUDPP_LISTRANK = Numbering.OURS + 11;
  public static final int CUDPP_BWT = Numbering.OURS + 12;
  public static final int CUDPP_MTF = Numbering.OURS + 13;
  public static final int CUDPP_SA = Numbering.OURS + 14;
  public static final int CUDPP_SORT_INVALID = Numbering.OURS + 16;

  private CUDPPAlgorithm() {}

  /** Returns the constant's name. */
  public static String stringFor(int n) {
    return LegacyCalls.nameOf(CUDPPAlgorithm.class, Numbering.OF_1_1.algorithm(n));
  }
}

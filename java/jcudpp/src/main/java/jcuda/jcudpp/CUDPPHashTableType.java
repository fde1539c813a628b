package jcuda.jcudpp;

import io.upsweep.internal.LegacyCalls;

/** Kinds of hash table. The tables themselves are not implemented. */
public final class CUDPPHashTableType {
  public static final int CUDPP_BASIC_HASH_TABLE = 0;
  public static final int CUDPP_COMPACTING_HASH_TABLE = 1;
  public static final int CUDPP_MULTIVALUE_HASH_TABLE = 2;
  public static final int CUDPP_INVALID_HASH_TABLE = 3;

  private CUDPPHashTableType() {}

  /** Returns the constant's name. */
  public static String stringFor(int n) {
    return LegacyCalls.nameOf(CUDPPHashTableType.class, n);
  }
}

package jcuda.jcudpp;

import io.upsweep.internal.LegacyCalls;

/** Element types; a CHAR is one byte. Use the names: the numbers are not those of the C header. */
public final class CUDPPDatatype {
  public static final int CUDPP_CHAR = 0;
  public static final int CUDPP_UCHAR = 1;
  public static final int CUDPP_SHORT = Numbering.OURS + 2;
  public static final int CUDPP_USHORT = Numbering.OURS + 3;
  public static final int CUDPP_INT = Numbering.OURS + 4;
  public static final int CUDPP_UINT = Numbering.OURS + 5;
  public static final int CUDPP_FLOAT = Numbering.OURS + 6;
  public static final int CUDPP_DOUBLE = Numbering.OURS + 7;
  public static final int CUDPP_LONGLONG = Numbering.OURS + 8;
  public static final int CUDPP_ULONGLONG = Numbering.OURS + 9;
  public static final int CUDPP_DATATYPE_INVALID = Numbering.OURS + 10;

  private CUDPPDatatype() {}

  /** Returns the constant's name. */
  public static String stringFor(int n) {
    return LegacyCalls.nameOf(CUDPPDatatype.class, Numbering.OF_1_1.datatype(n));
  }
}

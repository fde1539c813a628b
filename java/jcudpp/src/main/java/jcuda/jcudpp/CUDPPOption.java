package jcuda.jcudpp;

import io.upsweep.internal.LegacyCalls;

/** Bits for a configuration. Without any, scans are forward and inclusive, and sorts ascend. */
public final class CUDPPOption {
  public static final int CUDPP_OPTION_FORWARD = 0x1;
  public static final int CUDPP_OPTION_BACKWARD = 0x2;
  public static final int CUDPP_OPTION_EXCLUSIVE = 0x4;
  public static final int CUDPP_OPTION_INCLUSIVE = 0x8;
  public static final int CUDPP_OPTION_CTA_LOCAL = 0x10;
  public static final int CUDPP_OPTION_KEYS_ONLY = 0x20;
  public static final int CUDPP_OPTION_KEY_VALUE_PAIRS = 0x40;

  private CUDPPOption() {}

  /** Returns the names of the options that are set, each followed by a space. */
  public static String stringFor(int n) {
    if (n == 0) {
      return "(no CUDPPOption)";
    }
    StringBuilder names = new StringBuilder();
    for (int option = 1; option <= CUDPP_OPTION_KEY_VALUE_PAIRS; option *= 2) {
      if ((n & option) != 0) {
        names.append(LegacyCalls.nameOf(CUDPPOption.class, option)).append(' ');
      }
    }
    return names.toString();
  }
}

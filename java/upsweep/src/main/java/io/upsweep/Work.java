package io.upsweep;

import io.upsweep.internal.Preference;

/** The kinds of one-liner, and where each is fastest by its length, copies counted. */
enum Work {
  // Plain Java below the first length; a GPU from the second, on a host with many cores.
  BYTE_SORT(4096, Work.NEVER),
  SHORT_SORT(128, Work.NEVER),
  KEY_SORT(128, 1 << 20),
  PAIR_SORT(24, 1 << 18),
  ARGSORT(48, 1 << 18),
  // The CPU has read the keys before a GPU could receive them.
  TOP_K(4096, Work.NEVER),
  INT_OR_LONG_SUM(3000, Work.NEVER),
  INTEGER_SCAN(256, Work.NEVER),
  // A Java loop may add in another order, or keep another NaN, than the vector code does.
  FLOAT_MIN_OR_MAX(1, Work.NEVER),
  FLOAT_SUM_OR_PRODUCT(1, Work.NEVER);

  private static final long NEVER = Long.MAX_VALUE;

  /** With fewer cores than this the GPU wins sooner, in proportion. */
  private static final int MANY_CORES = 16;

  final int nativeFrom;
  private final long gpuFrom;

  Work(int nativeFrom, long gpuFrom) {
    this.nativeFrom = nativeFrom;
    this.gpuFrom = gpuFrom;
  }

  static Work sorting(Type keys) {
    return keys == Type.BYTE ? BYTE_SORT : keys == Type.SHORT ? SHORT_SORT : KEY_SORT;
  }

  static Work scanning(Type type, Op op) {
    if (!type.isFloat()) {
      return op == Op.SUM && type.bytes() >= Integer.BYTES ? INT_OR_LONG_SUM : INTEGER_SCAN;
    }
    return op == Op.MIN || op == Op.MAX ? FLOAT_MIN_OR_MAX : FLOAT_SUM_OR_PRODUCT;
  }

  boolean suitsPlainJava(int length, Preference preference) {
    return length < nativeFrom && preference != Preference.CUDA;
  }

  boolean suitsGpu(long length, Preference preference, int threads) {
    return switch (preference) {
      case CPU -> false;
      case CUDA -> this != FLOAT_SUM_OR_PRODUCT; // Their bits must not depend on the setting.
      case AUTO -> length >= gpuFrom / MANY_CORES * Math.min(threads, MANY_CORES);
    };
  }
}

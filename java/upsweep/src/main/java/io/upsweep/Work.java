package io.upsweep;

import io.upsweep.internal.Preference;

/** The kinds of one-liner, and where each is fastest by its length, copies counted. */
enum Work {
  // The length from which the natives win; roughly the nanoseconds per element that they then save;
  // and the lengths from which a GPU wins, beside few cores and beside many.
  BYTE_SORT(1 << 15, 1),
  SHORT_SORT(128, 2, 1 << 16, 1 << 16),
  KEY_SORT(128, 64, 1 << 15, 1 << 19),
  WIDE_KEY_SORT(PlainSort.HAS_VECTORS ? 768 : 128, 64, 1 << 15, 1 << 19),
  // If the keys are in order or have few values, the CPU need only read and write them.
  EASY_SORT(0, 0, 1 << 22, 1 << 22),
  PAIR_SORT(160, 128, 1 << 16, 1 << 19),
  WIDE_PAIR_SORT(48, 128, 1 << 16, 1 << 19),
  ARGSORT(2048, 64, 1 << 15, 1 << 15),
  WIDE_ARGSORT(48, 128, 1 << 15, 1 << 15),
  // The CPU has read the elements before a GPU could receive them.
  TOP_K(200, 1),
  INTEGER_SUM(1200, 1),
  OTHER_EXACT_SCAN(400, 1),
  // Their bits depend on the way, so the way depends on nothing but the length.
  FLOAT_SUM_OR_PRODUCT(256, 1);

  private static final int FEW_CORES = 4;
  private static final int MANY_CORES = 16;

  final int nativeFrom;
  final int plainNanos;
  private final long gpuBesideFew;
  private final long gpuBesideMany;

  Work(int nativeFrom, int plainNanos) {
    this(nativeFrom, plainNanos, Long.MAX_VALUE, 0);
  }

  Work(int nativeFrom, int plainNanos, long gpuBesideFew, long gpuBesideMany) {
    this.nativeFrom = nativeFrom;
    this.plainNanos = plainNanos;
    this.gpuBesideFew = gpuBesideFew;
    this.gpuBesideMany = gpuBesideMany;
  }

  static Work sorting(Type keys) {
    if (keys.bytes() < Integer.BYTES) {
      return keys == Type.BYTE ? BYTE_SORT : SHORT_SORT;
    }
    return keys.bytes() == Integer.BYTES ? KEY_SORT : WIDE_KEY_SORT;
  }

  /** For a range of a heap array, whose keys can be probed. Bytes are always just counted. */
  static Work sorting(Object keys, int from, int to) {
    Work work = sorting(HeapArrays.typeOf(keys));
    return work != BYTE_SORT && KeyProbes.lookEasy(keys, from, to) ? EASY_SORT : work;
  }

  static Work sortingPairs(Type keys) {
    return keys.bytes() <= Integer.BYTES ? PAIR_SORT : WIDE_PAIR_SORT;
  }

  static Work argsorting(Type keys) {
    return keys.bytes() <= Integer.BYTES ? ARGSORT : WIDE_ARGSORT;
  }

  static Work scanning(Type type, Op op) {
    if (!type.isFloat()) {
      return op == Op.SUM ? INTEGER_SUM : OTHER_EXACT_SCAN;
    }
    return op == Op.MIN || op == Op.MAX ? OTHER_EXACT_SCAN : FLOAT_SUM_OR_PRODUCT;
  }

  boolean rounds() {
    return this == FLOAT_SUM_OR_PRODUCT;
  }

  boolean suitsPlainJava(long length, Preference preference) {
    return length < nativeFrom && (preference != Preference.CUDA || rounds());
  }

  boolean suitsGpu(long length, Preference preference, int threads) {
    return switch (preference) {
      case CPU -> false;
      case CUDA -> !rounds();
      case AUTO ->
          length >= gpuBesideFew
              && (threads <= FEW_CORES || length >= gpuBesideMany / MANY_CORES * threads);
    };
  }
}

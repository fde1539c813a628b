package io.upsweep;

import io.upsweep.internal.NativePlans;

/** Sorts that are over in less time than it takes to find a device and a plan. */
final class ShortSort {
  /** Beyond this, even keys that need only be read are worth sharing among threads. */
  private static final int MAX_BYTES = 1 << 20;

  // Java is through fewer integers that ascend, or that repeat, before a native call is under way.
  private static final int LEAST_NATIVE_ASCENDING = 640;
  private static final int LEAST_NATIVE_REPEATING = PlainSort.HAS_VECTORS ? 1800 : 640;

  private ShortSort() {}

  /** Sorts a range that is not empty, or else changes nothing and returns false. */
  static boolean trySort(Object keys, Type type, int from, int to) {
    int length = to - from;
    if ((long) length * type.bytes() > MAX_BYTES || type == Type.BYTE) {
      return false;
    }
    if (length < LEAST_NATIVE_ASCENDING && areAscendingIntegers(keys, from, to)) {
      return true;
    }
    if (length < LEAST_NATIVE_REPEATING && !type.isFloat() && KeyProbes.repeat(keys, from, to)) {
      PlainSort.sort(keys, from, to);
      return true;
    }
    return NativePlans.tryShortSort(keys, from, length, OneLiners.sortOf(keys).typeCode());
  }

  /** Whether a range that is not empty holds ints or longs that are sorted already. */
  private static boolean areAscendingIntegers(Object keys, int from, int to) {
    int i = from;
    if (keys instanceof int[] ints) {
      for (int last = ints[i]; i < to && last <= ints[i]; i++) {
        last = ints[i];
      }
    } else if (keys instanceof long[] longs) {
      for (long last = longs[i]; i < to && last <= longs[i]; i++) {
        last = longs[i];
      }
    }
    return i == to;
  }
}

package io.upsweep;

import io.upsweep.internal.NativePlans;

/** Sorts that are over in less time than it takes to find a device and a plan. */
final class ShortSort {
  /** Beyond this, even keys that need only be read are worth sharing among threads. */
  private static final int MAX_BYTES = 1 << 20;

  // Java is through fewer integers that ascend, or that repeat, before a native call is under way.
  private static final int LEAST_NATIVE_ASCENDING = 900;
  private static final int LEAST_NATIVE_REPEATING = 1536;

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
    if (length < LEAST_NATIVE_REPEATING
        && !type.isFloat()
        && KeyProbes.repeats(keys, from, to, 4) > 0) {
      PlainSort.sort(keys, from, to);
      return true;
    }
    return NativePlans.tryShortSort(keys, from, length, OneLiners.sortOf(keys).typeCode());
  }

  /** Whether a range that is not empty holds ints or longs that are sorted already. */
  private static boolean areAscendingIntegers(Object keys, int from, int to) {
    int i = from + 1;
    if (keys instanceof int[] ints) {
      while (i < to && ints[i - 1] <= ints[i]) {
        i++;
      }
    } else if (keys instanceof long[] longs) {
      while (i < to && longs[i - 1] <= longs[i]) {
        i++;
      }
    }
    return i == to;
  }
}

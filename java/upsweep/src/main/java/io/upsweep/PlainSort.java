package io.upsweep;

import java.util.Arrays;

/** Sorts that need no natives, to the same bits. */
final class PlainSort {
  /** Whether this JDK's {@code Arrays.sort} can use vector instructions. */
  static final boolean HAS_VECTORS = Runtime.version().feature() >= 22;

  // How many NaNs have a sign bit. Subtracting it wraps them round to follow the other NaNs.
  private static final int FLOAT_NANS = (1 << 23) - 1;
  private static final long DOUBLE_NANS = (1L << 52) - 1;

  private static final int MAX_INSERTION_SORT = 24;

  private PlainSort() {}

  static void sort(Object keys, int from, int to) {
    int firstNaN = to;
    if (keys instanceof int[] ints) {
      Arrays.sort(ints, from, to);
    } else if (keys instanceof long[] longs) {
      Arrays.sort(longs, from, to);
    } else if (keys instanceof float[] floats) {
      Arrays.sort(floats, from, to);
      while (firstNaN > from && Float.isNaN(floats[firstNaN - 1])) {
        firstNaN--;
      }
    } else if (keys instanceof double[] doubles) {
      Arrays.sort(doubles, from, to);
      while (firstNaN > from && Double.isNaN(doubles[firstNaN - 1])) {
        firstNaN--;
      }
    } else if (keys instanceof short[] shorts) {
      Arrays.sort(shorts, from, to);
    } else if (keys instanceof char[] chars) {
      Arrays.sort(chars, from, to);
    } else {
      Arrays.sort((byte[]) keys, from, to);
    }
    // Arrays.sort leaves the NaNs in any order.
    if (to - firstNaN > 1) {
      sortPairs(keys, null, firstNaN, to);
    }
  }

  /** {@code values} may be null. */
  static void sortPairs(Object keys, Object values, int from, int to) {
    int[] order = order(keys, from, to);

    // Both copies come first, so that running out of memory changes nothing.
    Object unsortedKeys = HeapArrays.copyOfRange(keys, from, to);
    if (values != null) {
      HeapArrays.gather(HeapArrays.copyOfRange(values, from, to), order, values, from);
    }
    HeapArrays.gather(unsortedKeys, order, keys, from);
  }

  /** The offsets from {@code from} of a range's keys, in the order of a stable sort. */
  static int[] order(Object keys, int from, int to) {
    if (!(keys instanceof long[] || keys instanceof double[])) {
      return orderPacked(keys, from, to);
    }
    long[] ranks = new long[to - from];
    for (int i = 0; i < ranks.length; i++) {
      ranks[i] = rank(keys, from + i);
    }
    int[] order = HeapArrays.indices(ranks.length);
    mergeSort(ranks, order.clone(), order, 0, order.length);
    return order;
  }

  /** A rank of 32 bits and an offset fit in one long, and longs are quick to sort. */
  private static int[] orderPacked(Object keys, int from, int to) {
    long[] packed = new long[to - from];
    if (keys instanceof int[] ints) {
      for (int i = 0; i < packed.length; i++) {
        packed[i] = (long) ints[from + i] << Integer.SIZE | i;
      }
    } else {
      for (int i = 0; i < packed.length; i++) {
        packed[i] = rank(keys, from + i) << Integer.SIZE | i;
      }
    }
    Upsweep.sort(packed);
    int[] order = new int[packed.length];
    for (int i = 0; i < order.length; i++) {
      order[i] = (int) packed[i];
    }
    return order;
  }

  /** A number that ascends with the key, and differs wherever the key's bits do. */
  static long rank(Object keys, int i) {
    if (keys instanceof int[] ints) {
      return ints[i];
    } else if (keys instanceof long[] longs) {
      return longs[i];
    } else if (keys instanceof float[] floats) {
      return rank(floats[i]);
    } else if (keys instanceof double[] doubles) {
      return rank(doubles[i]);
    } else if (keys instanceof short[] shorts) {
      return shorts[i];
    }
    return keys instanceof char[] chars ? chars[i] : ((byte[]) keys)[i];
  }

  static int rank(float key) {
    int bits = Float.floatToRawIntBits(key);
    return (bits ^ (bits >> 31 >>> 1)) - FLOAT_NANS;
  }

  static long rank(double key) {
    long bits = Double.doubleToRawLongBits(key);
    return (bits ^ (bits >> 63 >>> 1)) - DOUBLE_NANS;
  }

  /** Orders a range of indices by rank, stably. It starts the same in both arrays. */
  private static void mergeSort(long[] ranks, int[] spare, int[] order, int from, int to) {
    if (to - from <= MAX_INSERTION_SORT) {
      insertionSort(ranks, order, from, to);
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(ranks, order, spare, from, middle);
    mergeSort(ranks, order, spare, middle, to);
    int left = from;
    int right = middle;
    for (int i = from; i < to; i++) {
      boolean takesLeft =
          right == to || (left < middle && ranks[spare[left]] <= ranks[spare[right]]);
      order[i] = spare[takesLeft ? left++ : right++];
    }
  }

  private static void insertionSort(long[] ranks, int[] order, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      int index = order[i];
      int place = i;
      for (; place > from && ranks[order[place - 1]] > ranks[index]; place--) {
        order[place] = order[place - 1];
      }
      order[place] = index;
    }
  }
}

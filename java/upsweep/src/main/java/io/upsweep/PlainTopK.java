package io.upsweep;

import java.lang.reflect.Array;
import java.util.Arrays;

/** Selects without the natives, to the same indices. */
final class PlainTopK {
  /**
   * Up to this k each candidate is put in its place at once; beyond, they are sorted in batches.
   */
  private static final int MAX_INSERTION = 128;

  /** Beyond this k, sorting a copy of a short array of ints is quicker than insertion. */
  private static final int MAX_INT_INSERTION = 24;

  private static final int MAX_SORTED_COPY = 2048;

  private PlainTopK() {}

  /** {@code k} is from 1 to the number of keys. */
  static int[] largest(Object keys, int k) {
    if (keys instanceof int[] ints && k <= MAX_INT_INSERTION) {
      return indicesOf(insertEntries(ints, k));
    } else if (keys instanceof int[] ints && ints.length <= MAX_SORTED_COPY) {
      return indicesOf(sortEntries(ints, k));
    }
    return k <= MAX_INSERTION ? byInsertion(keys, k) : inBatches(keys, k);
  }

  /** The time for ints, as the number of keys of another type that take as long to read. */
  static long effortForInts(int length, int k) {
    return k <= MAX_INT_INSERTION ? length / 2 : 3L * length + k;
  }

  /** Entries ascend from the largest key, and among equal keys from the lowest index. */
  private static long entry(int[] keys, int i) {
    return (long) ~keys[i] << Integer.SIZE | i;
  }

  private static int keyOf(long entry) {
    return ~(int) (entry >> Integer.SIZE);
  }

  private static int[] indicesOf(long[] entries) {
    int[] indices = new int[entries.length];
    for (int i = 0; i < indices.length; i++) {
      indices[i] = (int) entries[i];
    }
    return indices;
  }

  private static long[] insertEntries(int[] keys, int k) {
    long[] best = new long[k];
    for (int i = 0; i < k; i++) {
      insert(best, i, entry(keys, i));
    }
    int floor = keyOf(best[k - 1]);
    if (keys[keys.length - 1] > keyOf(best[0])) {
      floor = (int) raisedByLast(keys, k, floor);
    }
    for (int i = k; i < keys.length; i++) {
      if (keys[i] > floor) {
        insert(best, k - 1, entry(keys, i));
        if (keyOf(best[k - 1]) > floor) {
          floor = keyOf(best[k - 1]);
        }
      }
    }
    return best;
  }

  private static long[] sortEntries(int[] keys, int k) {
    int[] sorted = keys.clone();
    Upsweep.sort(sorted);
    int floor = sorted[keys.length - k];
    int ties = 1;
    while (ties < k && sorted[keys.length - k + ties] == floor) {
      ties++;
    }
    long[] best = new long[k];
    for (int i = 0, count = 0; i < keys.length && count < k; i++) {
      if (keys[i] >= floor && (keys[i] > floor || ties-- > 0)) {
        best[count++] = entry(keys, i);
      }
    }
    Upsweep.sort(best);
    return best;
  }

  private static int[] byInsertion(Object keys, int k) {
    int length = Array.getLength(keys);
    long[] ranks = new long[k];
    int[] indices = new int[k];
    for (int i = 0; i < k; i++) {
      insert(ranks, indices, i, PlainSort.rank(keys, i), i);
    }
    // A later key needs a higher rank than this.
    long floor = ranks[k - 1];
    if (PlainSort.rank(keys, length - 1) > ranks[0]) {
      floor = raisedByLast(keys, k, floor);
    }
    for (int i = k; i < length; i++) {
      long rank = PlainSort.rank(keys, i);
      if (rank > floor) {
        insert(ranks, indices, k - 1, rank, i);
        floor = Math.max(floor, ranks[k - 1]);
      }
    }
    return indices;
  }

  /** Nothing below all of the last k keys is wanted, which spares rising keys their worst case. */
  private static long raisedByLast(Object keys, int k, long floor) {
    int length = Array.getLength(keys);
    long least = Long.MAX_VALUE;
    for (int i = length - k; i < length; i++) {
      least = Math.min(least, PlainSort.rank(keys, i));
    }
    return least > floor ? least - 1 : floor;
  }

  /** Overwrites the place {@code last}, and keeps the entries in order. */
  private static void insert(long[] best, int last, long entry) {
    int place = last;
    for (; place > 0 && best[place - 1] > entry; place--) {
      best[place] = best[place - 1];
    }
    best[place] = entry;
  }

  private static void insert(long[] ranks, int[] indices, int last, long rank, int index) {
    int place = last;
    for (; place > 0 && ranks[place - 1] < rank; place--) {
      ranks[place] = ranks[place - 1];
      indices[place] = indices[place - 1];
    }
    ranks[place] = rank;
    indices[place] = index;
  }

  /** Gathers twice as many candidates as are wanted, and drops the worse half. */
  private static int[] inBatches(Object keys, int k) {
    int length = Array.getLength(keys);
    // Complemented ranks, so that an ascending sort puts the largest first.
    long[] costs = new long[(int) Math.min(length, 2L * k)];
    int[] indices = new int[costs.length];
    for (int i = 0, count = 0; i < length; count = k) {
      for (; i < length && count < costs.length; i++) {
        costs[count] = ~PlainSort.rank(keys, i);
        indices[count] = i;
        if (i < costs.length || costs[count] < costs[k - 1]) {
          count++;
        }
      }
      PlainSort.sortPairs(costs, indices, 0, count);
    }
    return Arrays.copyOf(indices, k);
  }
}

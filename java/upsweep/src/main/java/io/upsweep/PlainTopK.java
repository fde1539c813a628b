package io.upsweep;

import java.lang.reflect.Array;
import java.util.Arrays;

/** Selects without the natives, to the same indices. */
final class PlainTopK {
  /**
   * Up to this k each candidate is put in its place at once; beyond, they are sorted in batches.
   */
  private static final int MAX_INSERTION = 128;

  /** Selecting one key in this many, moving the candidates takes longer than finding them. */
  private static final int DENSE_SHARE = 8;

  // A native call takes about as long as reading so many keys, or as moving so many.
  private static final int LEAST_NATIVE_IF_EASY = 1200;
  private static final int FEW_STEPS = 128;

  private PlainTopK() {}

  /** {@code k} is from 1 to the number of keys. */
  static int[] largest(Object keys, int k) {
    if (k > MAX_INSERTION) {
      return inBatches(keys, k);
    }
    boolean packs =
        Array.getLength(keys) <= DENSE_SHARE * k
            && HeapArrays.typeOf(keys).bytes() <= Integer.BYTES;
    return packs
        ? byPackedInsertion(keys, k)
        : byInsertion(keys, k, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  /** The same if few keys change places, which is over before a native call; or else null. */
  static int[] largestIfEasy(Object keys, int k) {
    int length = Array.getLength(keys);
    if (length >= LEAST_NATIVE_IF_EASY || k > MAX_INSERTION) {
      return null;
    }
    if (k == 1 || KeyProbes.descend(keys, length)) {
      return byInsertion(keys, k, Long.MIN_VALUE, FEW_STEPS);
    }
    // Where keys repeat, k of them are likely to reach the greatest of a few.
    return KeyProbes.repeat(keys, 0, length)
        ? byInsertion(keys, k, KeyProbes.greatest(keys, length), FEW_STEPS)
        : null;
  }

  /** A rank of 32 bits and an index move as one long. Complemented indices break ties. */
  private static int[] byPackedInsertion(Object keys, int k) {
    int length = Array.getLength(keys);
    long[] best = new long[k];
    // Rising keys are taken from the end, or each would pass all the others.
    boolean rises = KeyProbes.ascend(keys, length);
    for (int seen = 0; seen < length; seen++) {
      int i = rises ? length - 1 - seen : seen;
      long entry = PlainSort.rank(keys, i) << Integer.SIZE | Integer.toUnsignedLong(~i);
      if (seen < k || entry > best[k - 1]) {
        int place = Math.min(seen, k - 1);
        for (; place > 0 && best[place - 1] < entry; place--) {
          best[place] = best[place - 1];
        }
        best[place] = entry;
      }
    }
    int[] indices = new int[k];
    for (int i = 0; i < k; i++) {
      indices[i] = ~(int) best[i];
    }
    return indices;
  }

  /**
   * Selects among the keys that reach the rank {@code least}. Returns null if they are fewer than
   * k, or once it has skipped or moved more than {@code mostSteps} keys.
   */
  private static int[] byInsertion(Object keys, int k, long least, long mostSteps) {
    int length = Array.getLength(keys);
    long[] ranks = new long[k];
    int[] indices = new int[k];
    long steps = 0;
    int next = 0;
    for (int count = 0; count < k; next++) {
      if (next == length || steps > mostSteps) {
        return null;
      }
      long rank = PlainSort.rank(keys, next);
      steps += rank < least ? 1 : insert(ranks, indices, count++, rank, next);
    }
    // A later key needs a higher rank than this.
    long floor = ranks[k - 1];
    if (PlainSort.rank(keys, length - 1) > ranks[0]) {
      floor = raisedByLast(keys, k, floor);
    }
    for (int i = nextAbove(keys, next, floor); i < length; i = nextAbove(keys, i + 1, floor)) {
      steps += insert(ranks, indices, k - 1, PlainSort.rank(keys, i), i);
      if (steps > mostSteps) {
        return null;
      }
      floor = Math.max(floor, ranks[k - 1]);
    }
    return indices;
  }

  /** The first index from {@code from} on whose key ranks above the floor, or else the length. */
  private static int nextAbove(Object keys, int from, long floor) {
    int i = from;
    if (keys instanceof int[] ints) {
      while (i < ints.length && ints[i] <= (int) floor) {
        i++;
      }
    } else if (keys instanceof float[] floats) {
      while (i < floats.length && PlainSort.rank(floats[i]) <= (int) floor) {
        i++;
      }
    } else if (keys instanceof double[] doubles) {
      while (i < doubles.length && PlainSort.rank(doubles[i]) <= floor) {
        i++;
      }
    } else {
      while (i < Array.getLength(keys) && PlainSort.rank(keys, i) <= floor) {
        i++;
      }
    }
    return i;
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

  /** Overwrites the place {@code last}, keeps the entries in order, and returns how many moved. */
  private static int insert(long[] ranks, int[] indices, int last, long rank, int index) {
    int place = last;
    for (; place > 0 && ranks[place - 1] < rank; place--) {
      ranks[place] = ranks[place - 1];
      indices[place] = indices[place - 1];
    }
    ranks[place] = rank;
    indices[place] = index;
    return last - place;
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

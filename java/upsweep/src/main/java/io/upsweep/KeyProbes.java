package io.upsweep;

/** What a few evenly spaced keys suggest of a range. Only the time of a call depends on it. */
final class KeyProbes {
  private static final int PROBES = 16;

  private KeyProbes() {}

  /** Whether the keys seem to be in either order, or to have very few values. */
  static boolean lookEasy(Object keys, int from, int to) {
    if (to - from < PROBES) {
      return false;
    }
    long[] ranks = probe(keys, from, (to - from - 1) / (PROBES - 1), PROBES);
    return areOrdered(ranks) || repeats(ranks) >= PROBES / 2;
  }

  /** Whether any two of four probes are equal. They take no array, since nanoseconds count. */
  static boolean repeat(Object keys, int from, int to) {
    int stride = (to - from) / 4;
    long a = PlainSort.rank(keys, from);
    long b = PlainSort.rank(keys, from + stride);
    long c = PlainSort.rank(keys, from + 2 * stride);
    long d = PlainSort.rank(keys, from + 3 * stride);
    return a == b || a == c || a == d || b == c || b == d || c == d;
  }

  /** Whether each of four probes is below the one before. */
  static boolean descend(Object keys, int length) {
    return fall(keys, 0, length / 4);
  }

  /** Whether each of four probes is above the one before. */
  static boolean ascend(Object keys, int length) {
    return fall(keys, length - 1, -length / 4);
  }

  /** The greatest rank of four probes. */
  static long greatest(Object keys, int length) {
    int stride = length / 4;
    return Math.max(
        Math.max(PlainSort.rank(keys, 0), PlainSort.rank(keys, stride)),
        Math.max(PlainSort.rank(keys, 2 * stride), PlainSort.rank(keys, 3 * stride)));
  }

  private static boolean fall(Object keys, int first, int stride) {
    long b = PlainSort.rank(keys, first + stride);
    long c = PlainSort.rank(keys, first + 2 * stride);
    return PlainSort.rank(keys, first) > b && b > c && c > PlainSort.rank(keys, first + 3 * stride);
  }

  /** How many equal an earlier one. */
  private static int repeats(long[] ranks) {
    int repeats = 0;
    for (int i = 1; i < ranks.length; i++) {
      boolean isRepeat = false;
      for (int earlier = 0; earlier < i; earlier++) {
        isRepeat |= ranks[i] == ranks[earlier];
      }
      repeats += isRepeat ? 1 : 0;
    }
    return repeats;
  }

  private static boolean areOrdered(long[] ranks) {
    boolean rises = false;
    boolean falls = false;
    for (int i = 1; i < ranks.length; i++) {
      rises |= ranks[i] > ranks[i - 1];
      falls |= ranks[i] < ranks[i - 1];
    }
    return !(rises && falls);
  }

  private static long[] probe(Object keys, int from, int stride, int probes) {
    long[] ranks = new long[probes];
    for (int i = 0; i < probes; i++) {
      ranks[i] = PlainSort.rank(keys, from + i * stride);
    }
    return ranks;
  }
}

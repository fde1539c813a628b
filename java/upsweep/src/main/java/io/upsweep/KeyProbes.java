package io.upsweep;

/** What a few evenly spaced keys suggest of a range. Only the time of a sort depends on it. */
final class KeyProbes {
  private static final int PROBES = 16;

  private KeyProbes() {}

  /** Whether the keys seem to be in either order, or to have very few values. */
  static boolean lookEasy(Object keys, int from, int to) {
    return to - from >= PROBES
        && (areOrdered(keys, from, to) || repeats(keys, from, to, PROBES) >= PROBES / 2);
  }

  /** How many of so many probes equal an earlier one. */
  static int repeats(Object keys, int from, int to, int probes) {
    int stride = (to - from) / probes;
    int repeats = 0;
    for (int probe = 1; probe < probes; probe++) {
      long rank = PlainSort.rank(keys, from + probe * stride);
      boolean isRepeat = false;
      for (int earlier = 0; earlier < probe; earlier++) {
        isRepeat |= rank == PlainSort.rank(keys, from + earlier * stride);
      }
      repeats += isRepeat ? 1 : 0;
    }
    return repeats;
  }

  private static boolean areOrdered(Object keys, int from, int to) {
    int stride = (to - from - 1) / (PROBES - 1);
    boolean rises = false;
    boolean falls = false;
    for (int probe = 1; probe < PROBES; probe++) {
      long before = PlainSort.rank(keys, from + (probe - 1) * stride);
      long rank = PlainSort.rank(keys, from + probe * stride);
      rises |= rank > before;
      falls |= rank < before;
    }
    return !(rises && falls);
  }
}

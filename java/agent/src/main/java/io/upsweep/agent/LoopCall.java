package io.upsweep.agent;

/** What a program does with a function of an int index. */
public enum LoopCall {
  /** {@code forEach(f)}. */
  FOR_EACH,
  /** {@code Arrays.parallelSetAll} of an {@code int[]}. */
  SET_INTS,
  /** The same of a {@code long[]}. */
  SET_LONGS,
  /** The same of a {@code double[]}. */
  SET_DOUBLES,
  /** {@code map(f).sum()}. */
  SUM_INTS,
  /** {@code map(f).asLongStream().sum()}. */
  SUM_INTS_AS_LONGS,
  /** {@code mapToLong(f).sum()}. */
  SUM_LONGS
}

package io.upsweep;

/** The operators of scans and reductions. */
public enum Op {
  // In the order of C++'s enumeration.
  /** Addition; integers wrap. */
  SUM,
  /** Multiplication; integers wrap. */
  PRODUCT,
  /** As {@link Math#min}: NaN wins, and -0.0 is less than 0.0. */
  MIN,
  /** As {@link Math#max}. */
  MAX
}

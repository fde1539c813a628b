package io.upsweep.bench;

import java.util.function.Consumer;

/**
 * One row of the table, not yet set up.
 *
 * @param label the name without the length
 * @param twin the name of the C++ case that does the same work and measures the peer, or null
 * @param gauge what measures the case in place of a contest, or null
 */
record Case(String group, String label, int length, Setup setup, String twin, Gauge gauge) {
  /** Makes the inputs, hands the contest over, and frees the inputs. */
  interface Setup {
    void run(int length, Consumer<Contest> judge);
  }

  /** Measures what is no race between two calls, such as a stall beside its limit. */
  interface Gauge {
    Row measure(String id) throws Exception;
  }

  Case(String group, String label, int length, Setup setup, String twin) {
    this(group, label, length, setup, twin, null);
  }

  Case(String group, String label, int length, Setup setup) {
    this(group, label, length, setup, null);
  }

  static Case gauged(String label, int length, Gauge gauge) {
    return new Case("floor", label, length, (n, judge) -> {}, null, gauge);
  }

  /** Lengths are powers of two or of ten. */
  static String sizeLabel(int length) {
    return Integer.bitCount(length) == 1
        ? "2^" + Integer.numberOfTrailingZeros(length)
        : "10^" + Math.round(Math.log10(length));
  }

  String id() {
    return group + "/" + label + " " + sizeLabel(length);
  }
}

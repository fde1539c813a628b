package io.upsweep.bench;

import java.util.function.Consumer;

/**
 * One row of the table, not yet set up.
 *
 * @param label the name without the length
 * @param twin the name of the C++ case that does the same work and measures the peer, or null
 */
record Case(String group, String label, int length, Setup setup, String twin) {
  /** Makes the inputs, hands the contest over, and frees the inputs. */
  interface Setup {
    void run(int length, Consumer<Contest> judge);
  }

  Case(String group, String label, int length, Setup setup) {
    this(group, label, length, setup, null);
  }

  /** Lengths are powers of two. */
  static String sizeLabel(int length) {
    return "2^" + Integer.numberOfTrailingZeros(length);
  }

  String id() {
    return group + "/" + label + " " + sizeLabel(length);
  }
}

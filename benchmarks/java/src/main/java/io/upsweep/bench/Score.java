package io.upsweep.bench;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Some rows taken together.
 *
 * @param mean the geometric mean of their ratios
 */
record Score(int cases, double mean, Row worst, long losses) {
  static Score of(List<Row> rows) {
    return new Score(
        rows.size(),
        Math.exp(rows.stream().mapToDouble(row -> Math.log(row.ratio())).sum() / rows.size()),
        Collections.min(rows, Comparator.comparingDouble(Row::ratio)),
        rows.stream().filter(Row::loses).count());
  }

  boolean meets(double target) {
    return losses == 0 && mean >= target;
  }
}

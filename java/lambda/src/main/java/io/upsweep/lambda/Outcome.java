package io.upsweep.lambda;

import io.upsweep.lambda.translate.FaultSite;
import io.upsweep.lambda.translate.Recipe.Form;

/**
 * What a program's kernels reported.
 *
 * @param bits a reduction's total
 * @param failure null, or what the lowest failing iteration threw
 */
record Outcome(long bits, Throwable failure) {
  // The struct Report of loop.cuh.
  static final int SITE = 0;
  private static final int INDEX = 1;
  private static final int LENGTH = 2;
  private static final int RESULT = 3;
  static final int REPORT_LONGS = 4;

  static Outcome of(long[] report, Program program) {
    int number = (int) report[SITE];
    if (number != 0) {
      FaultSite site = program.translation.sites().get(number - 1);
      return new Outcome(0, site.exception(report[INDEX], report[LENGTH]));
    }
    return new Outcome(program.recipe.form() == Form.REDUCE ? report[RESULT] : 0, null);
  }

  /** Returns a reduction's total, or throws what the loop threw. */
  long conclude() {
    if (failure != null) {
      throw Crew.rethrow(failure);
    }
    return bits;
  }
}

package io.upsweep.lambda;

import io.upsweep.lambda.translate.FaultSite;
import io.upsweep.lambda.translate.Recipe.Form;
import java.nio.LongBuffer;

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

  static Outcome of(LongBuffer report, Program program) {
    int number = (int) report.get(SITE);
    if (number != 0) {
      FaultSite site = program.translation.sites().get(number - 1);
      return new Outcome(0, site.exception(report.get(INDEX), report.get(LENGTH)));
    }
    return new Outcome(program.recipe.form() == Form.REDUCE ? report.get(RESULT) : 0, null);
  }

  /** Returns the result of the job that this is the outcome of, or throws what it threw. */
  long conclude(Job job) {
    if (failure != null) {
      throw Crew.rethrow(failure);
    }
    return job.form() == Form.REDUCE
        ? job.owner().serial().combine(job.operator(), job.initial(), bits)
        : 0;
  }
}

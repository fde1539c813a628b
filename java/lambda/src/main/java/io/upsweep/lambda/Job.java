package io.upsweep.lambda;

import io.upsweep.DeviceArray;
import io.upsweep.lambda.translate.Recipe;
import io.upsweep.lambda.translate.Recipe.Form;

/**
 * One call of a loop, in the terms of {@link Recipe}. What a form has no use for is null or 0.
 *
 * @param from the first index; the cells of a grid count along its rows
 * @param initial the bits of a reduction's or an exclusive scan's first value
 */
record Job(
    Form form,
    long from,
    long to,
    int columns,
    DeviceArray source,
    Closure function,
    DeviceArray sink,
    Closure operator,
    Long initial) {

  Job {
    if (from > to || to - from < 0) {
      throw new IllegalArgumentException("from and to: " + from + " to " + to + " is no range");
    }
  }

  static Job line(long from, long to, Closure body) {
    return new Job(Form.LINE, from, to, 0, null, body, null, null, null);
  }

  static Job grid(int rows, int columns, Closure body) {
    return new Job(Form.GRID, 0, (long) rows * columns, columns, null, body, null, null, null);
  }

  static Job map(DeviceArray input, Closure function, DeviceArray output) {
    return new Job(Form.LINE, 0, input.length(), 0, input, function, output, null, null);
  }

  static Job reduce(long from, long to, Closure term, Closure operator, long initial) {
    return new Job(Form.REDUCE, from, to, 0, null, term, null, operator, initial);
  }

  static Job scan(DeviceArray input, Closure operator, Long initial, DeviceArray output) {
    return new Job(Form.SCAN, 0, input.length(), 0, input, null, output, operator, initial);
  }

  Job part(long first, long end) {
    return new Job(form, first, end, columns, source, function, sink, operator, initial);
  }

  /** Finds again what is kept for the lambdas, as a later call would. */
  Job copy() {
    Closure first = function == null ? null : function.copy();
    Closure last = operator == null ? null : operator.copy();
    return new Job(form, from, to, columns, source, first, sink, last, initial);
  }

  long count() {
    return to - from;
  }

  /** What is kept for the job's first lambda. */
  LambdaClass owner() {
    return (function != null ? function : operator).type();
  }

  /** Tells apart the programs of one {@link #owner}, together with {@link #partner}. */
  int kind() {
    int signatures = (function == null ? 0 : function.signature().ordinal() + 1) << Byte.SIZE;
    signatures |= operator == null ? 0 : operator.signature().ordinal() + 1;
    return signatures << Byte.SIZE | form.ordinal();
  }

  /** What is kept for the job's last lambda, which may be its first too. */
  LambdaClass partner() {
    return (operator != null ? operator : function).type();
  }

  Recipe recipe() {
    return new Recipe(
        form,
        source != null ? long.class : function.signature().parameter,
        source == null ? null : source.getClass(),
        function == null ? null : function.callee(),
        sink == null || form == Form.SCAN ? null : sink.getClass(),
        operator == null ? void.class : operator.signature().result,
        operator == null ? null : operator.callee());
  }

  Object[] captured(Program program) {
    Object[] all = program.recipe.newCaptured(source, sink);
    int next = Recipe.FIRST_CAPTURE;
    if (function != null) {
      next = function.copyCaptured(all, next);
    }
    if (next < all.length) {
      operator.copyCaptured(all, next);
    }
    return all;
  }
}

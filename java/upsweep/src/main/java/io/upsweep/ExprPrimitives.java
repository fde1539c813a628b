package io.upsweep;

import io.upsweep.internal.NativeExpressions;

/**
 * The primitives whose inputs are {@link Expr}essions, which every {@link Device} has. Each
 * converts values to the type of its output as a cast does. A form that returns a value waits for
 * it; the others leave their result on the device, and can be recorded.
 */
public sealed interface ExprPrimitives permits Primitives {
  /**
   * Reduces in the type of {@code result}, which has one element. A float result has the same bits
   * on every run.
   */
  default void reduce(Expr values, DeviceArray result, Op op) {
    int code = Checks.notNull("op", op).ordinal();
    try (Call call = device().call()) {
      Encoder.encode(call, "values", values)
          .reduce(call.device(), call.span("result", result), code);
    }
  }

  /** Returns the reduction in the wrapper class of the expression's type. */
  default Number reduce(Expr values, Op op) {
    Type type;
    try (Call call = device().call()) {
      type = Type.withCode(Encoder.encode(call, "values", values).type());
    }
    return device().await(type, result -> reduce(values, result, op));
  }

  /** Multiplies and sums in the type of {@code result}, which has one element. */
  default void dot(Expr x, Expr y, DeviceArray result) {
    try (Call call = device().call()) {
      Encoder.encode(call, "x", x, "y", y).dot(call.device(), call.span("result", result));
    }
  }

  /** Returns the dot product, computed in doubles. */
  default double dot(Expr x, Expr y) {
    return device().await(Type.DOUBLE, result -> dot(x, y, result)).doubleValue();
  }

  /** Writes the Euclidean norm, computed in doubles, to an array of one element. */
  default void norm(Expr x, DeviceArray result) {
    try (Call call = device().call()) {
      Encoder.encode(call, "x", x).norm(call.device(), call.span("result", result));
    }
  }

  /** Returns the Euclidean norm, computed in doubles. */
  default double norm(Expr x) {
    return device().await(Type.DOUBLE, result -> norm(x, result)).doubleValue();
  }

  /**
   * Sets {@code output[indices[i]] = values[i]}. Of several values for one index, any one stays. An
   * index outside the output, which overlaps no other array, is a {@link BadIndexException}.
   */
  default void scatter(Expr values, Expr indices, DeviceArray output) {
    scatter(values, indices, output, NativeExpressions.REPLACE);
  }

  /**
   * As {@link #scatter(Expr, Expr, DeviceArray)}, but combines every value with the output's int or
   * long, by {@code SUM}, {@code MIN} or {@code MAX}.
   */
  default void scatter(Expr values, Expr indices, DeviceArray output, Op op) {
    scatter(values, indices, output, Checks.notNull("op", op).ordinal());
  }

  private void scatter(Expr values, Expr indices, DeviceArray output, int op) {
    try (Call call = device().call()) {
      Encoder.encode(call, "values", values, "indices", indices)
          .scatter(call.device(), call.span("output", output), op);
    }
  }

  /**
   * Cuts [low, high) into as many equal bins as {@code counts} has ints or longs, and counts the
   * values in each. Other values and NaNs are left out.
   */
  default void histogram(Expr values, double low, double high, DeviceArray counts) {
    try (Call call = device().call()) {
      Encoder.encode(call, "values", values)
          .histogram(call.device(), low, high, call.span("counts", counts));
    }
  }

  /**
   * Copies the values whose condition is not zero, in order, to the start of the output, and writes
   * their number to {@code count}. Too short an output is a {@link BadIndexException}. The output
   * and the count may be arrays that the expressions read.
   */
  default void select(Expr values, Expr condition, DeviceArray output, LongArray count) {
    Compact compact = Compact.of(Checks.notNull("output", output).type());
    try (Call call = device().call()) {
      Encoder.encode(call, "values", values, "condition", condition)
          .select(
              call.plans.borrow(compact), call.span("output", output), call.span("count", count));
    }
  }

  /** As {@link #select(Expr, Expr, DeviceArray, LongArray)}, but returns the count. */
  default long select(Expr values, Expr condition, DeviceArray output) {
    return device().awaitLong(count -> select(values, condition, output, count));
  }

  /**
   * Scatters by {@code MIN} into a table of ints or longs, and lists the index of each value that
   * was less than the element it met: the step of a search for shortest paths. The list's order,
   * and how often it holds an index that gets several different values, can vary; one that gets
   * equal values is in it at most once.
   */
  default void relax(
      Expr values, Expr indices, DeviceArray table, DeviceArray lowered, LongArray count) {
    Compact compact = Compact.of(Checks.notNull("lowered", lowered).type());
    try (Call call = device().call()) {
      Encoder.encode(call, "values", values, "indices", indices)
          .relax(
              call.plans.borrow(compact),
              call.span("table", table),
              call.span("lowered", lowered),
              call.span("count", count));
    }
  }

  /** As {@link #relax(Expr, Expr, DeviceArray, DeviceArray, LongArray)}, but returns the count. */
  default long relax(Expr values, Expr indices, DeviceArray table, DeviceArray lowered) {
    return device().awaitLong(count -> relax(values, indices, table, lowered, count));
  }

  /**
   * Does {@link #relax(Expr, Expr, DeviceArray, DeviceArray, LongArray)} along the edges of a graph
   * in CSR form: offers {@code values[i]} to every target of {@code vertices[i]}. The expressions
   * are evaluated first, so they may read any of the outputs.
   */
  default void relaxNeighbors(
      Expr values,
      Expr vertices,
      DeviceArray offsets,
      DeviceArray targets,
      DeviceArray table,
      DeviceArray lowered,
      LongArray count) {
    try (Call call = device().call()) {
      Encoder.encode(call, "values", values, "vertices", vertices)
          .relaxNeighbors(
              call.device(),
              call.span("offsets", offsets),
              call.span("targets", targets),
              call.span("table", table),
              call.span("lowered", lowered),
              call.span("count", count));
    }
  }

  /** Does the same, waits, and returns the count. */
  default long relaxNeighbors(
      Expr values,
      Expr vertices,
      DeviceArray offsets,
      DeviceArray targets,
      DeviceArray table,
      DeviceArray lowered) {
    return device()
        .awaitLong(
            count -> relaxNeighbors(values, vertices, offsets, targets, table, lowered, count));
  }

  /**
   * Writes each index {@code i} to {@code owners} {@code counts[i]} times, beside 0, 1, 2, ... in
   * {@code ranks}: the counts 2, 0, 1 give the owners 0, 0, 2 and the ranks 0, 1, 0. Both hold ints
   * or longs. The sum of the counts goes to {@code total}. A negative count, or too short an
   * output, is a {@link BadIndexException}.
   */
  default void expand(Expr counts, DeviceArray owners, DeviceArray ranks, LongArray total) {
    try (Call call = device().call()) {
      Encoder.encode(call, "counts", counts)
          .expand(
              call.device(),
              call.span("owners", owners),
              call.span("ranks", ranks),
              call.span("total", total));
    }
  }

  /** As {@link #expand(Expr, DeviceArray, DeviceArray, LongArray)}, but returns the total. */
  default long expand(Expr counts, DeviceArray owners, DeviceArray ranks) {
    return device().awaitLong(total -> expand(counts, owners, ranks, total));
  }

  /**
   * Writes the numbers from {@code from[i]} up to, but without, {@code to[i]}, for one {@code i}
   * after another, as ints or longs: the ranges 5 to 7 and 2 to 3 give 5, 6, 2. How many there are
   * goes to {@code total}. A range that ends before it starts, or too short an output, is a {@link
   * BadIndexException}.
   */
  default void ranges(Expr from, Expr to, DeviceArray output, LongArray total) {
    try (Call call = device().call()) {
      Encoder.encode(call, "from", from, "to", to)
          .ranges(call.device(), call.span("output", output), call.span("total", total));
    }
  }

  /** As {@link #ranges(Expr, Expr, DeviceArray, LongArray)}, but returns the total. */
  default long ranges(Expr from, Expr to, DeviceArray output) {
    return device().awaitLong(total -> ranges(from, to, output, total));
  }

  private Device device() {
    return (Device) this;
  }
}

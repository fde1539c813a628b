package io.upsweep.lambda;

import java.util.function.ToLongFunction;

/**
 * {@link Parallel}'s loops on one device, from {@link Parallel#on}. Any thread may call them.
 *
 * <p>The type of {@code reduce}'s initial value picks the type of the result: {@code 0}, {@code
 * 0L}, {@code 0f} or {@code 0.0}. It is boxed because a primitive would fit several overloads.
 */
@SuppressWarnings("overloads") // The int forms are the more specific; see Lambda.
public final class Loops {
  private final ToLongFunction<Job> router;

  Loops(ToLongFunction<Job> router) {
    this.router = router;
  }

  /** Runs {@code body} for each index from 0 up to, but without, {@code count}. */
  public void forEach(int count, Lambda.IntBody body) {
    forEach(0, (int) notNegative("count", count), body);
  }

  /** Runs {@code body} for each index from {@code from} up to, but without, {@code to}. */
  public void forEach(int from, int to, Lambda.IntBody body) {
    router.applyAsLong(Job.line(from, to, new Closure("body", body, Signature.INT_BODY)));
  }

  /** Runs {@code body} for each index from 0 up to, but without, {@code count}. */
  public void forEach(long count, Lambda.LongBody body) {
    forEach(0, notNegative("count", count), body);
  }

  /** Runs {@code body} for each index from {@code from} up to, but without, {@code to}. */
  public void forEach(long from, long to, Lambda.LongBody body) {
    router.applyAsLong(Job.line(from, to, new Closure("body", body, Signature.LONG_BODY)));
  }

  /** Runs {@code body} for each cell of a grid. Cells count in the order of the rows. */
  public void forEach(int rows, int columns, Lambda.GridBody body) {
    notNegative("rows", rows);
    notNegative("columns", columns);
    router.applyAsLong(Job.grid(rows, columns, new Closure("body", body, Signature.GRID_BODY)));
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public int reduce(int count, Integer initial, Lambda.IntToInt term, Lambda.IntOperator operator) {
    return reduceInts(count, initial, new Closure("term", term, Signature.INT_TO_INT), operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public int reduce(
      long count, Integer initial, Lambda.LongToInt term, Lambda.IntOperator operator) {
    return reduceInts(count, initial, new Closure("term", term, Signature.LONG_TO_INT), operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public long reduce(int count, Long initial, Lambda.IntToLong term, Lambda.LongOperator operator) {
    return reduceLongs(count, initial, new Closure("term", term, Signature.INT_TO_LONG), operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public long reduce(
      long count, Long initial, Lambda.LongToLong term, Lambda.LongOperator operator) {
    return reduceLongs(count, initial, new Closure("term", term, Signature.LONG_TO_LONG), operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public float reduce(
      int count, Float initial, Lambda.IntToFloat term, Lambda.FloatOperator operator) {
    return reduceFloats(
        count, initial, new Closure("term", term, Signature.INT_TO_FLOAT), operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public float reduce(
      long count, Float initial, Lambda.LongToFloat term, Lambda.FloatOperator operator) {
    return reduceFloats(
        count, initial, new Closure("term", term, Signature.LONG_TO_FLOAT), operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public double reduce(
      int count, Double initial, Lambda.IntToDouble term, Lambda.DoubleOperator operator) {
    return reduceDoubles(
        count, initial, new Closure("term", term, Signature.INT_TO_DOUBLE), operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public double reduce(
      long count, Double initial, Lambda.LongToDouble term, Lambda.DoubleOperator operator) {
    return reduceDoubles(
        count, initial, new Closure("term", term, Signature.LONG_TO_DOUBLE), operator);
  }

  private int reduceInts(long count, int initial, Closure term, Lambda.IntOperator operator) {
    return (int)
        fold(count, initial, term, new Closure("operator", operator, Signature.INT_OPERATOR));
  }

  private long reduceLongs(long count, long initial, Closure term, Lambda.LongOperator operator) {
    return fold(count, initial, term, new Closure("operator", operator, Signature.LONG_OPERATOR));
  }

  private float reduceFloats(
      long count, float initial, Closure term, Lambda.FloatOperator operator) {
    long total =
        fold(
            count,
            Float.floatToRawIntBits(initial),
            term,
            new Closure("operator", operator, Signature.FLOAT_OPERATOR));
    return Float.intBitsToFloat((int) total);
  }

  private double reduceDoubles(
      long count, double initial, Closure term, Lambda.DoubleOperator operator) {
    long total =
        fold(
            count,
            Double.doubleToRawLongBits(initial),
            term,
            new Closure("operator", operator, Signature.DOUBLE_OPERATOR));
    return Double.longBitsToDouble(total);
  }

  private long fold(long count, long initial, Closure term, Closure operator) {
    return router.applyAsLong(Job.reduce(0, notNegative("count", count), term, operator, initial));
  }

  private static long notNegative(String name, long value) {
    if (value < 0) {
      throw new IllegalArgumentException(name + ": " + value + " is negative");
    }
    return value;
  }
}

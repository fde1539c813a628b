package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.DeviceGroup;
import io.upsweep.DoubleArray;
import io.upsweep.FloatArray;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import java.util.Objects;

/**
 * Loops written as Java lambdas, which run on a GPU where that is possible and pays, and else on
 * all CPU threads.
 *
 * <pre>{@code
 * Parallel.forEach(n, i -> out[i] = in[i] * in[i]);
 * double dot = Parallel.reduce(n, 0.0, i -> x[i] * y[i], Double::sum);
 * }</pre>
 *
 * <p>No iteration may read or write an element that another writes. Operators must be associative,
 * and need not be commutative. Calls return when the work is done. If iterations fail, the call
 * throws what the lowest of them did: all before it have run, and others may have.
 */
@SuppressWarnings("overloads") // The int forms are the more specific; see Lambda.
public final class Parallel {
  private static final Loops ANYWHERE = new Loops(new Router(null));

  private Parallel() {}

  /** Returns loops that run on this device, even those that would be quicker on the CPU. */
  public static Loops on(Device device) {
    return new Loops(new Router(Objects.requireNonNull(device, "device: is null")));
  }

  /** Returns loops that share their indices among the members of a group. */
  public static GroupLoops on(DeviceGroup group) {
    return new GroupLoops(Objects.requireNonNull(group, "group: is null"));
  }

  /**
   * Runs {@code call}, and tells where the last loop in it ran and why.
   *
   * <pre>{@code
   * System.out.println(Parallel.explain(() -> Parallel.forEach(n, i -> out[i] = f(in[i]))));
   * }</pre>
   *
   * @throws IllegalArgumentException if {@code call} ran no loop on this thread
   */
  public static Explanation explain(Runnable call) {
    return Explanation.of(call);
  }

  /** Runs {@code body} for each index from 0 up to, but without, {@code count}. */
  public static void forEach(int count, Lambda.IntBody body) {
    ANYWHERE.forEach(count, body);
  }

  /** Runs {@code body} for each index from {@code from} up to, but without, {@code to}. */
  public static void forEach(int from, int to, Lambda.IntBody body) {
    ANYWHERE.forEach(from, to, body);
  }

  /** Runs {@code body} for each index from 0 up to, but without, {@code count}. */
  public static void forEach(long count, Lambda.LongBody body) {
    ANYWHERE.forEach(count, body);
  }

  /** Runs {@code body} for each index from {@code from} up to, but without, {@code to}. */
  public static void forEach(long from, long to, Lambda.LongBody body) {
    ANYWHERE.forEach(from, to, body);
  }

  /** Runs {@code body} for each cell of a grid. Cells count in the order of the rows. */
  public static void forEach(int rows, int columns, Lambda.GridBody body) {
    ANYWHERE.forEach(rows, columns, body);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public static int reduce(
      int count, Integer initial, Lambda.IntToInt term, Lambda.IntOperator operator) {
    return ANYWHERE.reduce(count, initial, term, operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public static int reduce(
      long count, Integer initial, Lambda.LongToInt term, Lambda.IntOperator operator) {
    return ANYWHERE.reduce(count, initial, term, operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public static long reduce(
      int count, Long initial, Lambda.IntToLong term, Lambda.LongOperator operator) {
    return ANYWHERE.reduce(count, initial, term, operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public static long reduce(
      long count, Long initial, Lambda.LongToLong term, Lambda.LongOperator operator) {
    return ANYWHERE.reduce(count, initial, term, operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public static float reduce(
      int count, Float initial, Lambda.IntToFloat term, Lambda.FloatOperator operator) {
    return ANYWHERE.reduce(count, initial, term, operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public static float reduce(
      long count, Float initial, Lambda.LongToFloat term, Lambda.FloatOperator operator) {
    return ANYWHERE.reduce(count, initial, term, operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public static double reduce(
      int count, Double initial, Lambda.IntToDouble term, Lambda.DoubleOperator operator) {
    return ANYWHERE.reduce(count, initial, term, operator);
  }

  /** Combines {@code initial} and the terms for 0 up to {@code count}, in that order. */
  public static double reduce(
      long count, Double initial, Lambda.LongToDouble term, Lambda.DoubleOperator operator) {
    return ANYWHERE.reduce(count, initial, term, operator);
  }

  /** Writes the function of each element. The output may be the input. */
  public static void map(IntArray input, IntArray output, Lambda.IntToInt function) {
    Elements.map(input, output, new Closure("function", function, Signature.INT_TO_INT));
  }

  /** Writes the function of each element. The output may be the input. */
  public static void map(LongArray input, LongArray output, Lambda.LongToLong function) {
    Elements.map(input, output, new Closure("function", function, Signature.LONG_TO_LONG));
  }

  /** Writes the function of each element. The output may be the input. */
  public static void map(FloatArray input, FloatArray output, Lambda.FloatToFloat function) {
    Elements.map(input, output, new Closure("function", function, Signature.FLOAT_TO_FLOAT));
  }

  /** Writes the function of each element. The output may be the input. */
  public static void map(DoubleArray input, DoubleArray output, Lambda.DoubleToDouble function) {
    Elements.map(input, output, new Closure("function", function, Signature.DOUBLE_TO_DOUBLE));
  }

  /** Writes the elements that pass the test, in their order, and returns their number. */
  public static long select(IntArray input, IntArray output, Lambda.IntTest test) {
    return Elements.select(input, output, new Closure("test", test, Signature.INT_TEST));
  }

  /** Writes the elements that pass the test, in their order, and returns their number. */
  public static long select(LongArray input, LongArray output, Lambda.LongTest test) {
    return Elements.select(input, output, new Closure("test", test, Signature.LONG_TEST));
  }

  /** Writes the elements that pass the test, in their order, and returns their number. */
  public static long select(FloatArray input, FloatArray output, Lambda.FloatTest test) {
    return Elements.select(input, output, new Closure("test", test, Signature.FLOAT_TEST));
  }

  /** Writes the elements that pass the test, in their order, and returns their number. */
  public static long select(DoubleArray input, DoubleArray output, Lambda.DoubleTest test) {
    return Elements.select(input, output, new Closure("test", test, Signature.DOUBLE_TEST));
  }

  /** Scans, counting each element in its own result. The output may be the input. */
  public static void inclusiveScan(IntArray input, IntArray output, Lambda.IntOperator operator) {
    Elements.scan(input, output, null, new Closure("operator", operator, Signature.INT_OPERATOR));
  }

  /** Scans, counting each element in its own result. The output may be the input. */
  public static void inclusiveScan(
      LongArray input, LongArray output, Lambda.LongOperator operator) {
    Elements.scan(input, output, null, new Closure("operator", operator, Signature.LONG_OPERATOR));
  }

  /** Scans, counting each element in its own result. The output may be the input. */
  public static void inclusiveScan(
      FloatArray input, FloatArray output, Lambda.FloatOperator operator) {
    Elements.scan(input, output, null, new Closure("operator", operator, Signature.FLOAT_OPERATOR));
  }

  /** Scans, counting each element in its own result. The output may be the input. */
  public static void inclusiveScan(
      DoubleArray input, DoubleArray output, Lambda.DoubleOperator operator) {
    Elements.scan(
        input, output, null, new Closure("operator", operator, Signature.DOUBLE_OPERATOR));
  }

  /** Scans from {@code initial}, leaving each element out of its own result. */
  public static void exclusiveScan(
      IntArray input, IntArray output, int initial, Lambda.IntOperator operator) {
    Elements.scan(
        input, output, (long) initial, new Closure("operator", operator, Signature.INT_OPERATOR));
  }

  /** Scans from {@code initial}, leaving each element out of its own result. */
  public static void exclusiveScan(
      LongArray input, LongArray output, long initial, Lambda.LongOperator operator) {
    Elements.scan(
        input, output, initial, new Closure("operator", operator, Signature.LONG_OPERATOR));
  }

  /** Scans from {@code initial}, leaving each element out of its own result. */
  public static void exclusiveScan(
      FloatArray input, FloatArray output, float initial, Lambda.FloatOperator operator) {
    Elements.scan(
        input,
        output,
        (long) Float.floatToRawIntBits(initial),
        new Closure("operator", operator, Signature.FLOAT_OPERATOR));
  }

  /** Scans from {@code initial}, leaving each element out of its own result. */
  public static void exclusiveScan(
      DoubleArray input, DoubleArray output, double initial, Lambda.DoubleOperator operator) {
    Elements.scan(
        input,
        output,
        Double.doubleToRawLongBits(initial),
        new Closure("operator", operator, Signature.DOUBLE_OPERATOR));
  }
}

package io.upsweep.lambda;

import io.upsweep.ByteArray;
import io.upsweep.DeviceArray;
import io.upsweep.DoubleArray;
import io.upsweep.FloatArray;
import io.upsweep.IntArray;
import io.upsweep.LongArray;

/**
 * Each lambda gets a copy of this class, so that the JIT sees one lambda at each call, inlines it
 * and drops the other cases. A copy is a hidden class, which rules out lambdas in here.
 */
final class SerialLoops implements Serial {
  @Override
  public void forEach(Job job, long first, int count) {
    Lambda f = job.function().lambda();
    switch (job.function().signature()) {
      case INT_BODY -> overInts((Lambda.IntBody) f, (int) first, (int) first + count);
      case LONG_BODY -> overLongs((Lambda.LongBody) f, first, count);
      case GRID_BODY -> overCells((Lambda.GridBody) f, job.columns(), first, count);
      default -> map(job.function(), job.source(), job.sink(), first, count);
    }
  }

  @Override
  public long fold(Job job, long first, int count) {
    if (job.function() == null) {
      long total = load(job.source(), first);
      for (int k = 1; k < count; k++) {
        total = combine(job.operator(), total, load(job.source(), first + k));
      }
      return total;
    }
    Lambda term = job.function().lambda();
    Lambda f = job.operator().lambda();
    return switch (job.operator().signature()) {
      case INT_OPERATOR -> foldInts((Lambda.LongToInt) term, (Lambda.IntOperator) f, first, count);
      case LONG_OPERATOR ->
          foldLongs((Lambda.LongToLong) term, (Lambda.LongOperator) f, first, count);
      case FLOAT_OPERATOR ->
          Float.floatToRawIntBits(
              foldFloats((Lambda.LongToFloat) term, (Lambda.FloatOperator) f, first, count));
      default ->
          Double.doubleToRawLongBits(
              foldDoubles((Lambda.LongToDouble) term, (Lambda.DoubleOperator) f, first, count));
    };
  }

  @Override
  public void scan(Job job, long first, int count, Long carry) {
    boolean isExclusive = job.initial() != null;
    long total = carry == null ? 0 : carry;
    for (int k = 0; k < count; k++) {
      long element = load(job.source(), first + k);
      if (isExclusive) {
        store(job.sink(), first + k, total);
        total = k == count - 1 ? total : combine(job.operator(), total, element);
      } else {
        total = k == 0 && carry == null ? element : combine(job.operator(), total, element);
        store(job.sink(), first + k, total);
      }
    }
  }

  @Override
  public long combine(Closure operator, long a, long b) {
    Lambda f = operator.lambda();
    return switch (operator.signature()) {
      case INT_OPERATOR -> ((Lambda.IntOperator) f).apply((int) a, (int) b);
      case LONG_OPERATOR -> ((Lambda.LongOperator) f).apply(a, b);
      case FLOAT_OPERATOR ->
          Float.floatToRawIntBits(
              ((Lambda.FloatOperator) f)
                  .apply(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
      case DOUBLE_OPERATOR ->
          Double.doubleToRawLongBits(
              ((Lambda.DoubleOperator) f)
                  .apply(Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
      default -> throw new AssertionError(operator.signature());
    };
  }

  private static void overInts(Lambda.IntBody body, int from, int to) {
    for (int i = from; i < to; i++) {
      body.apply(i);
    }
  }

  private static void overLongs(Lambda.LongBody body, long first, int count) {
    for (int k = 0; k < count; k++) {
      body.apply(first + k);
    }
  }

  private static void overCells(Lambda.GridBody body, int columns, long first, int count) {
    int row = (int) (first / columns);
    int from = (int) (first % columns);
    for (int left = count; left > 0; row++, from = 0) {
      int to = from + Math.min(left, columns - from);
      for (int column = from; column < to; column++) {
        body.apply(row, column);
      }
      left -= to - from;
    }
  }

  private static void map(
      Closure function, DeviceArray in, DeviceArray out, long first, int count) {
    for (int k = 0; k < count; k++) {
      store(out, first + k, apply(function, load(in, first + k)));
    }
  }

  // One loop for each type keeps a sum in a register of its own kind.
  private static int foldInts(Lambda.LongToInt term, Lambda.IntOperator f, long first, int count) {
    int total = term.apply(first);
    for (int k = 1; k < count; k++) {
      total = f.apply(total, term.apply(first + k));
    }
    return total;
  }

  private static long foldLongs(
      Lambda.LongToLong term, Lambda.LongOperator f, long first, int count) {
    long total = term.apply(first);
    for (int k = 1; k < count; k++) {
      total = f.apply(total, term.apply(first + k));
    }
    return total;
  }

  private static float foldFloats(
      Lambda.LongToFloat term, Lambda.FloatOperator f, long first, int count) {
    float total = term.apply(first);
    for (int k = 1; k < count; k++) {
      total = f.apply(total, term.apply(first + k));
    }
    return total;
  }

  private static double foldDoubles(
      Lambda.LongToDouble term, Lambda.DoubleOperator f, long first, int count) {
    double total = term.apply(first);
    for (int k = 1; k < count; k++) {
      total = f.apply(total, term.apply(first + k));
    }
    return total;
  }

  private static long apply(Closure function, long x) {
    Lambda f = function.lambda();
    return switch (function.signature()) {
      case INT_TO_INT -> ((Lambda.IntToInt) f).apply((int) x);
      case LONG_TO_LONG -> ((Lambda.LongToLong) f).apply(x);
      case FLOAT_TO_FLOAT ->
          Float.floatToRawIntBits(((Lambda.FloatToFloat) f).apply(Float.intBitsToFloat((int) x)));
      case DOUBLE_TO_DOUBLE ->
          Double.doubleToRawLongBits(((Lambda.DoubleToDouble) f).apply(Double.longBitsToDouble(x)));
      default -> test(function, x) ? 1 : 0;
    };
  }

  private static boolean test(Closure test, long x) {
    Lambda f = test.lambda();
    return switch (test.signature()) {
      case INT_TEST -> ((Lambda.IntTest) f).apply((int) x);
      case LONG_TEST -> ((Lambda.LongTest) f).apply(x);
      case FLOAT_TEST -> ((Lambda.FloatTest) f).apply(Float.intBitsToFloat((int) x));
      case DOUBLE_TEST -> ((Lambda.DoubleTest) f).apply(Double.longBitsToDouble(x));
      default -> throw new AssertionError(test.signature());
    };
  }

  private static long load(DeviceArray array, long index) {
    if (array instanceof IntArray ints) {
      return ints.get(index);
    } else if (array instanceof LongArray longs) {
      return longs.get(index);
    } else if (array instanceof FloatArray floats) {
      return Float.floatToRawIntBits(floats.get(index));
    }
    return Double.doubleToRawLongBits(((DoubleArray) array).get(index));
  }

  private static void store(DeviceArray array, long index, long bits) {
    if (array instanceof IntArray ints) {
      ints.set(index, (int) bits);
    } else if (array instanceof LongArray longs) {
      longs.set(index, bits);
    } else if (array instanceof FloatArray floats) {
      floats.set(index, Float.intBitsToFloat((int) bits));
    } else if (array instanceof DoubleArray doubles) {
      doubles.set(index, Double.longBitsToDouble(bits));
    } else {
      ((ByteArray) array).set(index, (byte) bits);
    }
  }
}

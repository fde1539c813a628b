package io.upsweep;

import java.lang.reflect.Array;
import java.util.Comparator;
import java.util.stream.IntStream;

/** The primitives in slow, plain Java that shares nothing with the library. */
final class Oracle {
  private Oracle() {}

  /** Scans a range in place. */
  static void scan(Object array, int from, int to, Op op, boolean exclusive, boolean backward) {
    boolean floats = array instanceof float[] || array instanceof double[];
    long largest = -1L >>> (65 - 8 * HeapArrays.typeOf(array).bytes());
    long[] wholeIdentities = {0, 1, largest, ~largest};
    double[] realIdentities = {0, 1, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    long whole = wholeIdentities[op.ordinal()];
    double real = realIdentities[op.ordinal()];
    for (int step = from; step < to; step++) {
      int i = backward ? from + to - 1 - step : step;
      if (floats) {
        double next = apply(op, real, Array.getDouble(array, i));
        setReal(array, i, exclusive ? real : next);
        real = next;
      } else {
        long next = apply(op, whole, Array.getLong(array, i));
        Fixtures.set(array, i, exclusive ? whole : next);
        whole = next;
      }
    }
  }

  static Object scanned(Object input, Op op, boolean exclusive, boolean backward) {
    Object output = Fixtures.copy(input);
    scan(output, 0, Array.getLength(input), op, exclusive, backward);
    return output;
  }

  /** Java's order of indices by their keys; NaNs without a sign bit come before those with one. */
  static Comparator<Integer> ascending(Object keys) {
    long[] bits = Fixtures.bits(keys);
    if (!(keys instanceof float[] || keys instanceof double[])) {
      return Comparator.comparingLong(i -> bits[i]);
    }
    return Comparator.<Integer>comparingDouble(i -> Array.getDouble(keys, i))
        .thenComparing(i -> bits[i] < 0)
        .thenComparingLong(i -> bits[i] < 0 ? ~bits[i] : bits[i]);
  }

  /** Where each element comes from when a range is sorted stably. */
  static int[] order(int length, int from, int to, Comparator<Integer> comparator) {
    int[] order = IntStream.range(0, length).toArray();
    int[] range = IntStream.range(from, to).boxed().sorted(comparator).mapToInt(i -> i).toArray();
    System.arraycopy(range, 0, order, from, range.length);
    return order;
  }

  static Object permuted(Object array, int[] order) {
    Object result = Array.newInstance(array.getClass().getComponentType(), order.length);
    for (int i = 0; i < order.length; i++) {
      System.arraycopy(array, order[i], result, i, 1);
    }
    return result;
  }

  private static void setReal(Object array, int i, double value) {
    if (array instanceof float[] floats) {
      floats[i] = (float) value;
    } else {
      Array.setDouble(array, i, value);
    }
  }

  private static long apply(Op op, long a, long b) {
    return switch (op) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
    };
  }

  private static double apply(Op op, double a, double b) {
    return switch (op) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
    };
  }
}

package io.upsweep;

/**
 * Scans without the natives, left to right. Each type has its own loops, and sums one to
 * themselves: the JIT compiler lifts only a few tests out of a loop, and the others would make it
 * much slower.
 */
final class PlainScan {
  private PlainScan() {}

  static void scan(Object data, int from, int to, Op op, boolean exclusive) {
    if (data instanceof int[] ints) {
      scan(ints, from, to, op, exclusive);
    } else if (data instanceof long[] longs) {
      scan(longs, from, to, op, exclusive);
    } else if (data instanceof float[] floats) {
      scan(floats, from, to, op, exclusive);
    } else if (data instanceof double[] doubles) {
      scan(doubles, from, to, op, exclusive);
    } else if (data instanceof short[] shorts) {
      scan(shorts, from, to, op, exclusive);
    } else {
      scan((byte[]) data, from, to, op, exclusive);
    }
  }

  private static void scan(int[] data, int from, int to, Op op, boolean exclusive) {
    int total = (int) identity(op, Integer.MAX_VALUE);
    if (op == Op.SUM) {
      for (int i = from; i < to; i++) {
        int before = total;
        total += data[i];
        data[i] = exclusive ? before : total;
      }
    } else {
      for (int i = from; i < to; i++) {
        int before = total;
        total = apply(op, total, data[i]);
        data[i] = exclusive ? before : total;
      }
    }
  }

  private static void scan(long[] data, int from, int to, Op op, boolean exclusive) {
    long total = identity(op, Long.MAX_VALUE);
    if (op == Op.SUM) {
      for (int i = from; i < to; i++) {
        long before = total;
        total += data[i];
        data[i] = exclusive ? before : total;
      }
    } else {
      for (int i = from; i < to; i++) {
        long before = total;
        total = apply(op, total, data[i]);
        data[i] = exclusive ? before : total;
      }
    }
  }

  private static void scan(float[] data, int from, int to, Op op, boolean exclusive) {
    float total = (float) floatIdentity(op, exclusive);
    if (op == Op.SUM) {
      for (int i = from; i < to; i++) {
        float before = total;
        total += data[i];
        data[i] = exclusive ? before : total;
      }
    } else {
      for (int i = from; i < to; i++) {
        float before = total;
        total = apply(op, total, data[i]);
        data[i] = exclusive ? before : total;
      }
    }
  }

  private static void scan(double[] data, int from, int to, Op op, boolean exclusive) {
    double total = floatIdentity(op, exclusive);
    if (op == Op.SUM) {
      for (int i = from; i < to; i++) {
        double before = total;
        total += data[i];
        data[i] = exclusive ? before : total;
      }
    } else {
      for (int i = from; i < to; i++) {
        double before = total;
        total = apply(op, total, data[i]);
        data[i] = exclusive ? before : total;
      }
    }
  }

  private static void scan(short[] data, int from, int to, Op op, boolean exclusive) {
    int total = (int) identity(op, Short.MAX_VALUE);
    if (op == Op.SUM) {
      for (int i = from; i < to; i++) {
        int before = total;
        total += data[i];
        data[i] = (short) (exclusive ? before : total);
      }
    } else {
      for (int i = from; i < to; i++) {
        int before = total;
        total = apply(op, total, data[i]);
        data[i] = (short) (exclusive ? before : total);
      }
    }
  }

  private static void scan(byte[] data, int from, int to, Op op, boolean exclusive) {
    int total = (int) identity(op, Byte.MAX_VALUE);
    if (op == Op.SUM) {
      for (int i = from; i < to; i++) {
        int before = total;
        total += data[i];
        data[i] = (byte) (exclusive ? before : total);
      }
    } else {
      for (int i = from; i < to; i++) {
        int before = total;
        total = apply(op, total, data[i]);
        data[i] = (byte) (exclusive ? before : total);
      }
    }
  }

  private static long identity(Op op, long largest) {
    return op == Op.SUM ? 0 : op == Op.PRODUCT ? 1 : op == Op.MIN ? largest : -largest - 1;
  }

  private static double floatIdentity(Op op, boolean exclusive) {
    return switch (op) {
      case SUM -> exclusive ? 0.0 : -0.0; // Adding 0.0 would take the sign off a leading -0.0.
      case PRODUCT -> 1;
      case MIN -> Double.POSITIVE_INFINITY;
      case MAX -> Double.NEGATIVE_INFINITY;
    };
  }

  private static int apply(Op op, int a, int b) {
    return op == Op.PRODUCT ? a * b : op == Op.MIN ? Math.min(a, b) : Math.max(a, b);
  }

  private static long apply(Op op, long a, long b) {
    return op == Op.PRODUCT ? a * b : op == Op.MIN ? Math.min(a, b) : Math.max(a, b);
  }

  // Ties and NaNs go by rank, as in the natives: Math.min and Math.max may keep another NaN.
  private static float apply(Op op, float a, float b) {
    if (op == Op.PRODUCT) {
      return a * b;
    } else if (op == Op.MAX) {
      return a > b || (!(a < b) && (same(a, b) || PlainSort.rank(a) > PlainSort.rank(b))) ? a : b;
    }
    return a < b || (!(a > b) && (same(a, b) || PlainSort.rank(-a) > PlainSort.rank(-b))) ? a : b;
  }

  private static double apply(Op op, double a, double b) {
    if (op == Op.PRODUCT) {
      return a * b;
    } else if (op == Op.MAX) {
      return a > b || (!(a < b) && (same(a, b) || PlainSort.rank(a) > PlainSort.rank(b))) ? a : b;
    }
    return a < b || (!(a > b) && (same(a, b) || PlainSort.rank(-a) > PlainSort.rank(-b))) ? a : b;
  }

  private static boolean same(float a, float b) {
    return Float.floatToRawIntBits(a) == Float.floatToRawIntBits(b);
  }

  private static boolean same(double a, double b) {
    return Double.doubleToRawLongBits(a) == Double.doubleToRawLongBits(b);
  }
}

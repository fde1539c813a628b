package io.upsweep;

/** Scans without the natives, left to right. */
final class PlainScan {
  private PlainScan() {}

  // Sums have loops of their own. One loop for all operators is several times slower in a program
  // that uses two of them.
  static void scan(Object data, int from, int to, Op op, boolean exclusive) {
    if (op == Op.SUM && data instanceof int[] ints) {
      sum(ints, from, to, exclusive);
    } else if (op == Op.SUM && data instanceof long[] longs) {
      sum(longs, from, to, exclusive);
    } else if (data instanceof float[] || data instanceof double[]) {
      scanFloats(data, from, to, op, exclusive);
    } else {
      scanIntegers(data, from, to, op, exclusive);
    }
  }

  private static void sum(int[] data, int from, int to, boolean exclusive) {
    int total = 0;
    for (int i = from; i < to; i++) {
      int before = total;
      total += data[i];
      data[i] = exclusive ? before : total;
    }
  }

  private static void sum(long[] data, int from, int to, boolean exclusive) {
    long total = 0;
    for (int i = from; i < to; i++) {
      long before = total;
      total += data[i];
      data[i] = exclusive ? before : total;
    }
  }

  private static void scanIntegers(Object data, int from, int to, Op op, boolean exclusive) {
    if (data instanceof int[] ints) {
      int total = (int) identity(op, Integer.MAX_VALUE);
      for (int i = from; i < to; i++) {
        int before = total;
        total = apply(op, total, ints[i]);
        ints[i] = exclusive ? before : total;
      }
    } else if (data instanceof long[] longs) {
      long total = identity(op, Long.MAX_VALUE);
      for (int i = from; i < to; i++) {
        long before = total;
        total = apply(op, total, longs[i]);
        longs[i] = exclusive ? before : total;
      }
    } else if (data instanceof short[] shorts) {
      int total = (int) identity(op, Short.MAX_VALUE);
      for (int i = from; i < to; i++) {
        int before = total;
        total = apply(op, total, shorts[i]);
        shorts[i] = (short) (exclusive ? before : total);
      }
    } else {
      byte[] bytes = (byte[]) data;
      int total = (int) identity(op, Byte.MAX_VALUE);
      for (int i = from; i < to; i++) {
        int before = total;
        total = apply(op, total, bytes[i]);
        bytes[i] = (byte) (exclusive ? before : total);
      }
    }
  }

  private static void scanFloats(Object data, int from, int to, Op op, boolean exclusive) {
    if (data instanceof float[] floats) {
      float total = (float) floatIdentity(op, exclusive);
      for (int i = from; i < to; i++) {
        float before = total;
        total = apply(op, total, floats[i]);
        floats[i] = exclusive ? before : total;
      }
    } else {
      double[] doubles = (double[]) data;
      double total = floatIdentity(op, exclusive);
      for (int i = from; i < to; i++) {
        double before = total;
        total = apply(op, total, doubles[i]);
        doubles[i] = exclusive ? before : total;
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

  // Comparisons and not switches: the JIT compiler can lift these out of a loop.
  private static int apply(Op op, int a, int b) {
    return op == Op.SUM
        ? a + b
        : op == Op.PRODUCT ? a * b : op == Op.MIN ? Math.min(a, b) : Math.max(a, b);
  }

  private static long apply(Op op, long a, long b) {
    return op == Op.SUM
        ? a + b
        : op == Op.PRODUCT ? a * b : op == Op.MIN ? Math.min(a, b) : Math.max(a, b);
  }

  private static float apply(Op op, float a, float b) {
    return op == Op.SUM
        ? a + b
        : op == Op.PRODUCT ? a * b : op == Op.MIN ? Math.min(a, b) : Math.max(a, b);
  }

  private static double apply(Op op, double a, double b) {
    return op == Op.SUM
        ? a + b
        : op == Op.PRODUCT ? a * b : op == Op.MIN ? Math.min(a, b) : Math.max(a, b);
  }
}

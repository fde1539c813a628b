package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.IntArray;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What lambdas may use, and the corners where C++ and Java differ. */
class JavaRulesTest {
  private static final int[] PRIMES = {2, 3, 5, 7};
  private static long offset;

  private record Box(double scale, double[] values) {
    double at(int i) {
      return scale * values[i];
    }
  }

  private static final class Sums implements Lambda.IntBody {
    private static final long serialVersionUID = 1;
    private final long[] out = new long[4];
    private transient Box box = new Box(2, new double[] {1, 2, 3, 4});

    @Override
    public void apply(int i) {
      out[i] = PRIMES[i] + offset + (long) box.at(i) + box.values().length;
    }
  }

  @Everywhere
  void overflowShiftsAndCasts(Place place) {
    int[] v = {1, 31, 46341, Integer.MIN_VALUE, -1, 65};
    float[] f = {Float.NaN, 1f, 3e9f, 0f, -0f, 1 + 0x1p-12f};
    double[] out = new double[11];
    place
        .loops()
        .forEach(
            1,
            i -> {
              out[0] = v[0] << v[1];
              out[1] = (v[2] * v[2]) >> 20;
              out[2] = v[3] / v[4];
              out[3] = v[3] % v[4];
              out[4] = (int) f[0];
              out[5] = Math.min(f[0], f[1]);
              out[6] = (int) f[2];
              out[7] = Math.min(f[3], f[4]);
              out[8] = (long) v[4] >>> v[5];
              out[9] = f[5] * f[5] - f[1]; // One rounding instead of two would keep 2^-24.
              out[10] = Math.abs(v[3]);
            });
    double least = Integer.MIN_VALUE;
    double[] expected = {
      least, -2048, least, 0, 0, Double.NaN, Integer.MAX_VALUE, -0.0, 0x1p63, 0x1p-11, least
    };
    assertArrayEquals(expected, out);
  }

  @Everywhere
  void twoNamesForOneArrayAndReadsBeforeWrites(Place place) {
    int[] a = IntStream.range(0, 1000).toArray();
    int[] b = a;
    int[] old = new int[1000];
    place
        .loops()
        .forEach(
            1000,
            i -> {
              int before = b[i];
              a[i] = 7;
              b[i] += before;
              old[i] = before * 100 + a[i]++;
            });
    assertArrayEquals(IntStream.range(8, 1008).toArray(), a);
    assertArrayEquals(IntStream.range(0, 1000).map(i -> 101 * i + 7).toArray(), old);

    IntArray x = place.device().copyOf(a);
    IntArray y = x;
    place
        .loops()
        .forEach(
            1000,
            i -> {
              x.set(i, y.get(i) * 2);
              y.set(i, y.get(i) + 1);
            });
    assertArrayEquals(IntStream.range(8, 1008).map(v -> 2 * v + 1).toArray(), x.toArray());
  }

  @Everywhere
  void everyTypeOfScalarAndHeapArray(Place place) {
    boolean flag = !place.name().isEmpty();
    byte tiny = (byte) (flag ? -3 : 0);
    char letter = flag ? '\uff00' : 0;
    short small = (short) (flag ? -300 : 0);
    boolean[] flags = {true, false};
    byte[] bytes = {-128, 127};
    char[] letters = {'a', '\uffff'};
    short[] shorts = {1, Short.MIN_VALUE};
    long[] longs = {5, 6};
    place
        .loops()
        .forEach(
            2,
            i -> {
              longs[i] = longs[i]++ + bytes[i] + letters[i] + shorts[i] + tiny + letter + small;
              flags[i] ^= flag;
              bytes[i] += tiny;
              letters[i]++;
              shorts[i]--;
            });
    assertArrayEquals(
        new long[] {5 - 128 + 97 + 1 + 64977, 6 + 127 + 65535 - 32768 + 64977}, longs);
    assertArrayEquals(new boolean[] {false, true}, flags);
    assertArrayEquals(new byte[] {125, 124}, bytes);
    assertArrayEquals(new char[] {'b', 0}, letters);
    assertArrayEquals(new short[] {0, Short.MAX_VALUE}, shorts);
  }

  @Everywhere
  void fieldsAreReadAtEachLaunch(Place place) {
    Sums sums = new Sums();
    offset = 100;
    place.loops().forEach(4, sums);
    assertArrayEquals(new long[] {108, 111, 115, 119}, sums.out);
    offset = 200;
    sums.box = new Box(10, new double[] {1, 1, 1, 1, 1});
    place.loops().forEach(4, sums);
    assertArrayEquals(new long[] {217, 218, 220, 222}, sums.out);
  }

  @Everywhere
  void arraysCanBeChosenAndSwapped(Place place) {
    double[] a = {1, 2, 3};
    double[] b = {10, 20, 30, 40};
    Box box = new Box(1, b);
    place
        .loops()
        .forEach(
            3,
            i -> {
              double[] from = a;
              double[] to = box.values();
              for (int k = 0; k < i; k++) {
                double[] other = from;
                from = to;
                to = other;
              }
              either(i == 2, from, to)[i] += from[i] + to.length;
            });
    assertArrayEquals(new double[] {1, 25, 10}, a);
    assertArrayEquals(new double[] {15, 20, 30, 40}, b);
  }

  @Everywhere
  void mathStaysWithinItsBoundsAndKeepsJavasSpecialCases(Place place) {
    double[] edges = {
      0, -0.0, 1, -1, 2, 3, -3, 10, 22, 33, -5, 0.5, 1e22, 1e15, Double.NaN, 1 / 0d, -1 / 0d
    };
    int pairs = edges.length * edges.length;
    SplittableRandom random = new SplittableRandom(2);
    double[] x = random.doubles(pairs + 700, -30, 30).toArray();
    double[] y = random.doubles(x.length, -4, 4).toArray();
    for (int i = 0; i < pairs; i++) {
      x[i] = edges[i / edges.length];
      y[i] = edges[i % edges.length];
    }
    double[] out = new double[x.length * 18];
    place.loops().forEach(out.length, i -> out[i] = open(i % 18, x[i / 18], y[i / 18]));
    for (int i = 0; i < out.length; i++) {
      double expected = open(i % 18, x[i / 18], y[i / 18]);
      boolean isFixed =
          !Double.isFinite(expected) || expected == 0 || isExactPower(i % 18, x[i / 18], y[i / 18]);
      String call = "function " + i % 18 + " of " + x[i / 18] + " and " + y[i / 18];
      if (isFixed) {
        assertEquals(expected, out[i], call);
      } else { // The GPU may be 2 ulp from the truth, and the JVM 2.5.
        assertTrue(Math.abs(expected - out[i]) <= 4 * Math.ulp(expected), call);
      }
    }
  }

  private static boolean isExactPower(int function, double x, double y) {
    boolean isPower =
        function == 15
            && (x == 2 || x == 10 && y >= 0 && y <= 22 || Math.abs(x) == 3 && y >= 0 && y <= 33);
    return isPower && y == Math.rint(y) || function == 14 && (x == 10 || x >= 1e15);
  }

  private static double open(int function, double x, double y) {
    return switch (function) {
      case 0 -> Math.sin(x);
      case 1 -> Math.cos(x);
      case 2 -> Math.tan(x);
      case 3 -> Math.asin(y / 3);
      case 4 -> Math.acos(y / 3);
      case 5 -> Math.atan(x);
      case 6 -> Math.sinh(x);
      case 7 -> Math.cosh(x);
      case 8 -> Math.tanh(y);
      case 9 -> Math.exp(x);
      case 10 -> Math.expm1(y);
      case 11 -> Math.log(x);
      case 12 -> Math.log1p(y);
      case 13 -> Math.cbrt(x);
      case 14 -> Math.log10(x);
      case 15 -> Math.pow(x, y);
      case 16 -> Math.atan2(x, y);
      default -> Math.hypot(x, y);
    };
  }

  private static double[] either(boolean first, double[] a, double[] b) {
    return first ? a : b;
  }
}

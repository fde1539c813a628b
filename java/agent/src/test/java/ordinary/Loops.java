package ordinary;

import static ordinary.Outcomes.print;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Parallel loops. The report names each method, and its name says what must become of it. */
public final class Loops {
  private static final int N = 10_000;

  private final int[] ints = IntStream.range(0, N).map(i -> i * i * 31).toArray();
  private final double[] doubles = new double[N];

  private Loops() {}

  public static void main(String[] arguments) {
    print("captures", () -> takenCaptures((byte) -1, 'x', true, 0.1f, 1L << 40, 0.1, (short) -3));
    print("fields", () -> new Loops().takenFields());
    print("references", () -> new Loops().takenReferences(new Loops()));
    print("setAll", () -> takenSetAll(3));
    print("sums", () -> takenSums(new Loops().ints));
    print("last int", Loops::shortAtTheLastInt);
    print("throws", () -> failsByThrowing(new int[N]));
    print("past the end", () -> failsPastTheEnd(new int[N]));
    print("sine", Loops::inexactSine);
    print("moved", () -> strayStore(new Loops().ints));
    print("unmatched", () -> unmatched(new int[N]));
  }

  private static Object takenCaptures(
      byte a, char b, boolean c, float d, long e, double f, short g) {
    double[] out = new double[N];
    Arrays.fill(out, -1);
    IntStream.range(5, N - 5).parallel().forEach(i -> out[i] = c ? a + b * d + e + f * i + g : 0);
    return out;
  }

  private Object takenFields() {
    IntStream.rangeClosed(0, N - 2)
        .parallel()
        .forEach(i -> doubles[i] = Math.sqrt(Math.abs(ints[i + 1])));
    return doubles;
  }

  private Object takenReferences(Loops other) {
    IntStream.range(0, N).parallel().forEach(this::halve);
    IntStream.range(0, N / 2).parallel().forEach(other::halve);
    return new Object[] {ints, other.ints, IntStream.range(-N, 9).parallel().map(Math::abs).sum()};
  }

  private void halve(int i) {
    ints[i] /= 2;
  }

  private static Object takenSetAll(int factor) {
    int[] ints = new int[N];
    long[] longs = new long[N];
    double[] doubles = new double[N];
    Arrays.parallelSetAll(ints, i -> i * factor << 20);
    Arrays.parallelSetAll(longs, i -> (long) ints[N - 1 - i] * i);
    Arrays.parallelSetAll(doubles, i -> doubles[i] + longs[i] / 7.0);
    return new Object[] {ints, longs, doubles};
  }

  private static Object takenSums(int[] a) {
    return new long[] {
      IntStream.range(0, N).parallel().map(i -> a[i] * 1001).sum(),
      IntStream.range(1, N).map(i -> a[i] - a[i - 1]).parallel().sum(),
      IntStream.range(0, N).parallel().map(i -> a[i]).asLongStream().sum(),
      IntStream.rangeClosed(-N, N).parallel().mapToLong(i -> (long) i << 50 | 1).sum()
    };
  }

  private static Object shortAtTheLastInt() {
    int last = Integer.MAX_VALUE;
    return IntStream.rangeClosed(last - 9, last).parallel().mapToLong(i -> i).sum()
        + IntStream.range(9, 0).parallel().map(i -> i).sum();
  }

  private static Object failsByThrowing(int[] a) {
    IntStream.range(0, N).parallel().forEach(i -> a[i] = 1 / (i - 77));
    return a;
  }

  private static Object failsPastTheEnd(int[] a) {
    IntStream.rangeClosed(0, N).parallel().forEach(i -> a[i] = i);
    return a;
  }

  private static Object inexactSine() {
    long[] out = new long[N];
    Arrays.parallelSetAll(out, i -> Math.round(Math.sin(i) * 100));
    return out;
  }

  private static Object strayStore(int[] a) {
    int[] out = new int[N];
    IntStream.range(0, N).parallel().forEach(i -> out[N - 1 - i] = a[i]);
    return out;
  }

  private static Object unmatched(int[] a) {
    IntConsumer body = i -> a[i] += i;
    IntStream.range(0, N).parallel().forEach(body);
    IntStream.range(0, N).parallel().forEach(a.length > 0 ? body : i -> a[i] = 0);
    IntStream.range(0, N).parallel().filter(i -> i % 2 == 0).forEach(i -> a[i]++);
    IntStream.range(1, N).parallel().sequential().forEach(i -> a[i] += a[i - 1]);
    IntStream.range(1, N).forEach(i -> a[i] += a[i - 1]);
    return new Object[] {a, IntStream.range(0, N).parallel().mapToDouble(i -> i).sum()};
  }
}

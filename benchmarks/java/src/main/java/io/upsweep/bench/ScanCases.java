package io.upsweep.bench;

import io.upsweep.Op;
import io.upsweep.Upsweep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Running sums of heap arrays on the CPU, beside a loop and its parallel form. */
final class ScanCases {
  private static final List<InPlace<?>> SCANS =
      List.of(
          scan(
              Element.INT,
              a -> Upsweep.inclusiveScan(a, Op.SUM),
              ScanCases::loop,
              a -> Arrays.parallelPrefix(a, Integer::sum)),
          scan(
              Element.LONG,
              a -> Upsweep.inclusiveScan(a, Op.SUM),
              ScanCases::loop,
              a -> Arrays.parallelPrefix(a, Long::sum)),
          scan(
              Element.FLOAT,
              a -> Upsweep.inclusiveScan(a, Op.SUM),
              a -> loop(a, 0, a.length, 0),
              ScanCases::parallelPrefix),
          scan(
              Element.DOUBLE,
              a -> Upsweep.inclusiveScan(a, Op.SUM),
              ScanCases::loop,
              a -> Arrays.parallelPrefix(a, Double::sum)));

  private ScanCases() {}

  static List<Case> all() {
    List<Case> cases = new ArrayList<>();
    for (InPlace<?> scan : SCANS) {
      for (int exponent : new int[] {9, 12, 16, 20, 23, 26}) {
        cases.add(
            new Case(
                exponent < 16 ? "floor" : "cpu-scan-spmv",
                "scan " + scan.type().label(),
                1 << exponent,
                (length, judge) -> judge.accept(contest(scan, length))));
      }
    }
    return cases;
  }

  private static <A> Contest contest(InPlace<A> scan, int length) {
    return scan.on(scan.type().generate(Input.SMALL, length));
  }

  private static <A> InPlace<A> scan(
      Element<A> type, Consumer<A> ours, Consumer<A> loop, Consumer<A> parallel) {
    return new InPlace<>(
        type,
        ours,
        Map.of(Contender.jdk("loop"), loop, Contender.jdk("parallel prefix"), parallel));
  }

  private static void loop(int[] array) {
    int sum = 0;
    for (int i = 0; i < array.length; i++) {
      sum += array[i];
      array[i] = sum;
    }
  }

  private static void loop(long[] array) {
    long sum = 0;
    for (int i = 0; i < array.length; i++) {
      sum += array[i];
      array[i] = sum;
    }
  }

  private static void loop(double[] array) {
    double sum = 0;
    for (int i = 0; i < array.length; i++) {
      sum += array[i];
      array[i] = sum;
    }
  }

  private static void loop(float[] array, int from, int to, float before) {
    float sum = before;
    for (int i = from; i < to; i++) {
      sum += array[i];
      array[i] = sum;
    }
  }

  /** The JDK has none for floats. Sums the parts, then scans each from the sum before it. */
  private static void parallelPrefix(float[] array) {
    int parts = Integer.highestOneBit(4 * Runtime.getRuntime().availableProcessors());
    int step = array.length / parts;
    float[] sums = new float[parts + 1];
    IntStream.range(0, parts)
        .parallel()
        .forEach(
            part -> {
              float sum = 0;
              for (int i = part * step; i < (part + 1) * step; i++) {
                sum += array[i];
              }
              sums[part + 1] = sum;
            });
    loop(sums, 0, sums.length, 0);
    IntStream.range(0, parts)
        .parallel()
        .forEach(part -> loop(array, part * step, (part + 1) * step, sums[part]));
  }
}

package io.upsweep.bench;

import io.upsweep.Op;
import io.upsweep.Upsweep;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The one-liners on heap arrays of every size, copies counted. */
final class HeapCases {
  /** One element type's overloads. */
  private record Calls<A>(
      Element<A> type,
      Consumer<A> sort,
      Consumer<A> sum,
      Consumer<A> jdkSort,
      Consumer<A> jdkParallelSort) {
    InPlace<A> sortBesideCub(int length) {
      return new InPlace<>(type, sort, Map.of(PageablePeer.NAME, PageablePeer.sort(type, length)));
    }

    InPlace<A> sumBesideCub(int length) {
      return new InPlace<>(
          type, sum, Map.of(PageablePeer.NAME, PageablePeer.inclusiveSum(type, length)));
    }

    InPlace<A> sortBesideParallelSort() {
      return new InPlace<>(type, sort, Map.of(Contender.jdk("parallelSort"), jdkParallelSort));
    }

    InPlace<A> sortBesideJdk() {
      return new InPlace<>(
          type,
          sort,
          Map.of(Contender.jdk("sort"), jdkSort, Contender.jdk("parallelSort"), jdkParallelSort));
    }
  }

  private static final List<Calls<?>> TYPES =
      List.of(
          new Calls<>(
              Element.INT,
              Upsweep::sort,
              a -> Upsweep.inclusiveScan(a, Op.SUM),
              Arrays::sort,
              Arrays::parallelSort),
          new Calls<>(
              Element.LONG,
              Upsweep::sort,
              a -> Upsweep.inclusiveScan(a, Op.SUM),
              Arrays::sort,
              Arrays::parallelSort),
          new Calls<>(
              Element.FLOAT,
              Upsweep::sort,
              a -> Upsweep.inclusiveScan(a, Op.SUM),
              Arrays::sort,
              Arrays::parallelSort),
          new Calls<>(
              Element.DOUBLE,
              Upsweep::sort,
              a -> Upsweep.inclusiveScan(a, Op.SUM),
              Arrays::sort,
              Arrays::parallelSort));

  private static final int[] LARGE = {1 << 24, 1 << 26, 1 << 28};

  private final List<Case> cases = new ArrayList<>();

  /** The latest case's input and two results, for the next: new ones take long to zero. */
  private List<?> arrays = List.of();

  private HeapCases() {}

  /** With the device setting {@code auto}, as users have it. */
  static List<Case> byDefault() {
    HeapCases all = new HeapCases();
    for (Calls<?> calls : TYPES) {
      String sort = "sort " + calls.type().label() + " uniform";
      String scan = "scan " + calls.type().label();
      for (int length : LARGE) {
        all.add("heap-sort", sort, calls::sortBesideCub, Input.UNIFORM, length);
        all.add("heap-sort-jdk", sort, n -> calls.sortBesideParallelSort(), Input.UNIFORM, length);
        all.add("heap-scan", scan, calls::sumBesideCub, Input.SMALL, length);
      }
      all.add(
          "heap-any-size",
          "short " + sort,
          n -> calls.sortBesideJdk(),
          Input.UNIFORM,
          1000,
          10_000);
      all.add("heap-any-size", sort, n -> calls.sortBesideJdk(), Input.UNIFORM, 100_000, 1_000_000);
      // A serial sort of so many takes ten times as long as a parallel one.
      all.add(
          "heap-any-size", sort, n -> calls.sortBesideParallelSort(), Input.UNIFORM, 10_000_000);
    }
    return all.cases;
  }

  /** Scans that the setting {@code cuda} sends over the bus. */
  static List<Case> onGpu() {
    HeapCases all = new HeapCases();
    all.add("floor", "heap scan on the GPU, int", TYPES.get(0)::sumBesideCub, Input.SMALL, 1 << 26);
    return all.cases;
  }

  static List<Case> tiny() {
    HeapCases all = new HeapCases();
    for (Calls<?> calls : TYPES) {
      for (Input input : List.of(Input.UNIFORM, Input.NEARLY_SORTED)) {
        String label = "heap sort " + calls.type().label() + " " + input.label();
        all.add("floor", label, n -> calls.sortBesideJdk(), input, 512, 128, 10);
      }
    }
    return all.cases;
  }

  /** Inputs for which the JDK has short cuts, which are quickest for integers. */
  static List<Case> patterned() {
    HeapCases all = new HeapCases();
    for (Calls<?> calls : TYPES.subList(0, 2)) {
      for (Input input : EnumSet.range(Input.ROTATED, Input.MOSTLY_ZERO)) {
        String label = "heap sort " + calls.type().label() + " " + input.label();
        all.add("floor", label, n -> calls.sortBesideJdk(), input, 2000, 25_000, 600_000);
      }
    }
    return all.cases;
  }

  /** One-liners start the GPU in the background, and take the CPU meanwhile. */
  static void awaitGpu() {
    Upsweep.sort(new int[1 << 24]);
    while (Upsweep.diagnostics().endsWith("starting")) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  private void add(
      String group, String label, IntFunction<InPlace<?>> operation, Input input, int... lengths) {
    for (int length : lengths) {
      cases.add(
          new Case(
              group, label, length, (n, judge) -> judge.accept(on(operation.apply(n), input, n))));
    }
  }

  private <A> Contest on(InPlace<A> operation, Input input, int length) {
    Element<A> type = operation.type();
    if (arrays.stream()
        .noneMatch(a -> type.arrayType().isInstance(a) && Array.getLength(a) == length)) {
      arrays = List.of(); // The old ones make room.
      arrays = IntStream.range(0, 3).parallel().mapToObj(i -> type.allocate(length)).toList();
    }
    List<A> typed = arrays.stream().map(type.arrayType()::cast).toList();
    return operation.on(type.fill(typed.get(0), input), typed.get(1), typed.get(2));
  }
}

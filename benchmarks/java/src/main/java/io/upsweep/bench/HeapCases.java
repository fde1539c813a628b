package io.upsweep.bench;

import io.upsweep.Op;
import io.upsweep.Upsweep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The one-liners on heap arrays of every size, copies counted. */
final class HeapCases {
  /** One element type's overloads. */
  private record Calls<A>(
      Element<A> type,
      Consumer<A> sort,
      Consumer<A> sum,
      Consumer<A> jdkSort,
      Consumer<A> jdkParallelSort) {
    InPlace<A> sortBesideCub() {
      return new InPlace<>(type, sort, Map.of(PageablePeer.NAME, PageablePeer.sort(type)));
    }

    InPlace<A> sumBesideCub() {
      return new InPlace<>(type, sum, Map.of(PageablePeer.NAME, PageablePeer.inclusiveSum(type)));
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

  private HeapCases() {}

  /** With the device setting {@code auto}, as users have it. */
  static List<Case> byDefault() {
    HeapCases all = new HeapCases();
    for (Calls<?> calls : TYPES) {
      String sort = "sort " + calls.type().label() + " uniform";
      all.add("heap-sort", sort, calls::sortBesideCub, Input.UNIFORM, LARGE);
      all.add("heap-sort-jdk", sort, calls::sortBesideParallelSort, Input.UNIFORM, LARGE);
      all.add("heap-scan", "scan " + calls.type().label(), calls::sumBesideCub, Input.SMALL, LARGE);
      all.add("heap-any-size", "short " + sort, calls::sortBesideJdk, Input.UNIFORM, 1000, 10_000);
      all.add("heap-any-size", sort, calls::sortBesideJdk, Input.UNIFORM, 100_000, 1_000_000);
      // A serial sort of so many takes ten times as long as a parallel one.
      all.add("heap-any-size", sort, calls::sortBesideParallelSort, Input.UNIFORM, 10_000_000);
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
        all.add("floor", label, calls::sortBesideJdk, input, 512, 128, 10);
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
      String group, String label, Supplier<InPlace<?>> operation, Input input, int... lengths) {
    for (int length : lengths) {
      cases.add(
          new Case(
              group, label, length, (n, judge) -> judge.accept(on(operation.get(), input, n))));
    }
  }

  private static <A> Contest on(InPlace<A> operation, Input input, int length) {
    return operation.on(operation.type().generate(input, length));
  }
}

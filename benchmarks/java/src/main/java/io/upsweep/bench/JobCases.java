package io.upsweep.bench;

import io.upsweep.Device;
import io.upsweep.DoubleArray;
import io.upsweep.Expr;
import io.upsweep.FloatArray;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import io.upsweep.SparseMatrix;
import io.upsweep.Type;
import io.upsweep.bench.JobInputs.Csr;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The job samples themselves, on data that is on the device. Each has a twin in C++, which times
 * Thrust and cuSPARSE. Plain parallel Java gives the right result, and its time goes in the note.
 */
final class JobCases {
  private static final int SOLVER_STEPS = 40;
  private static final int RANK_STEPS = 10;
  private static final int LARGEST_PER_GROUP = 3;

  /** A job reads only a scalar now and then. */
  private static final int MAX_BYTES_MOVED = 2048;

  /**
   * A job that is ready to run.
   *
   * @param agrees whether the sample has left what {@code plain} returned
   */
  private record Job<R>(Runnable reset, Runnable sample, Supplier<R> plain, Predicate<R> agrees) {
    Contest on(Device device) {
      long start = System.nanoTime();
      R expected = plain.get();
      double plainUs = (System.nanoTime() - start) / 1e3;
      Contender ours = Contender.awaiting(device::synchronize, reset, sample);
      long moved = -bytesMoved(device);
      ours.play();
      moved += bytesMoved(device);
      if (moved > MAX_BYTES_MOVED) {
        throw new IllegalStateException("the job moved " + moved + " bytes over the bus");
      }
      String note = Table.format("plain Java %.0f us; %d bytes cross the bus", plainUs, moved);
      return new Contest(ours, List.of(), () -> agrees.test(expected), note);
    }
  }

  private JobCases() {}

  static List<Case> all() {
    return List.of(
        job("CG, Poisson", 22, (device, n) -> solver(JobInputs.grid(device, n, 3, false))),
        job(
            "CG, varied coefficients",
            22,
            (device, n) -> solver(JobInputs.grid(device, n, 3, true))),
        job("PageRank, power law", 22, JobCases::pageRank),
        job("BFS, power law", 22, (device, n) -> search(JobInputs.powerLaw(device, n))),
        job("BFS, grid", 20, (device, n) -> search(JobInputs.grid(device, n, 2, false))),
        job(
            "group-by, 2^10 groups",
            25,
            (device, n) -> groupBy(device, n, 1024, Expr.uniform(Type.INT, 1).and(1023))),
        job(
            "group-by, skewed groups",
            25,
            (device, n) -> groupBy(device, n, n / 32, JobInputs.skewed(1, n / 32))),
        job("join", 24, JobCases::join));
  }

  private static Case job(String label, int exponent, BiFunction<Device, Integer, Job<?>> maker) {
    Case.Setup setup =
        (length, judge) -> {
          try (Device device = Device.best()) {
            judge.accept(maker.apply(device, length).on(device));
          }
        };
    String twin = "floor/C++ job " + label + " " + Case.sizeLabel(1 << exponent);
    return new Case("jobs", label, 1 << exponent, setup, twin);
  }

  private static Job<double[]> solver(SparseMatrix a) {
    DoubleArray b = a.device().doubles(a.rows());
    DoubleArray x = a.device().doubles(a.rows());
    DoubleArray preconditioner = a.device().doubles(a.rows());
    a.diagonal(preconditioner);
    b.assign(Expr.normal(1));
    PlainJobs.Csr csr = Csr.of(a).onHeap();
    double[] diagonal = preconditioner.toArray();
    double[] rightSide = b.toArray();
    return new Job<>(
        () -> {},
        sample("ConjugateGradient", "solve", a, preconditioner, b, x, SOLVER_STEPS),
        () -> PlainJobs.conjugateGradient(csr, diagonal, rightSide, SOLVER_STEPS),
        expected -> close(x, expected));
  }

  private static Job<double[]> pageRank(Device device, int n) {
    Csr csr = Csr.of(JobInputs.powerLaw(device, n));
    csr.values().assign(1);
    SparseMatrix incoming = device.csr(n, n, csr.offsets(), csr.columns(), csr.values());
    IntArray linkCounts = device.ints(n);
    device.histogram(csr.columns(), 0, n, linkCounts);
    DoubleArray ranks = device.doubles(n);
    PlainJobs.Csr onHeap = csr.onHeap();
    int[] links = linkCounts.toArray();
    return new Job<>(
        () -> {},
        sample("PageRank", "rank", incoming, linkCounts, ranks, RANK_STEPS),
        () -> PlainJobs.pageRank(onHeap, links, RANK_STEPS),
        expected -> close(ranks, expected));
  }

  private static Job<int[]> search(SparseMatrix graph) {
    Csr csr = Csr.of(graph);
    IntArray distances = graph.device().ints(graph.rows());
    PlainJobs.Csr onHeap =
        new PlainJobs.Csr(csr.offsets().toArray(), csr.columns().toArray(), null);
    return new Job<>(
        () -> {},
        sample("BreadthFirstSearch", "search", csr.offsets(), csr.columns(), 0, distances),
        () -> PlainJobs.breadthFirstSearch(onHeap),
        expected -> Arrays.equals(distances.toArray(), expected));
  }

  private static Job<PlainJobs.Groups> groupBy(Device device, int n, int most, Expr key) {
    IntArray keys = device.ints(n);
    FloatArray values = device.floats(n);
    IntArray groupKeys = device.ints(most);
    IntArray sizes = device.ints(most);
    FloatArray largest = device.floats((long) most * LARGEST_PER_GROUP);
    Runnable reset =
        () -> {
          keys.assign(key);
          values.assign(Expr.uniform(Type.FLOAT, 2));
        };
    reset.run();
    int[] heapKeys = keys.toArray();
    float[] heapValues = values.toArray();
    return new Job<>(
        reset,
        sample("GroupByTopK", "group", keys, values, groupKeys, sizes, largest),
        () -> PlainJobs.groupBy(heapKeys, heapValues, LARGEST_PER_GROUP),
        expected ->
            Arrays.equals(groupKeys.toArray(), Arrays.copyOf(expected.keys(), most))
                && Arrays.equals(sizes.toArray(), Arrays.copyOf(expected.sizes(), most))
                && Arrays.equals(
                    largest.toArray(),
                    Arrays.copyOf(expected.largest(), most * LARGEST_PER_GROUP)));
  }

  private static Job<PlainJobs.Pairs> join(Device device, int n) {
    LongArray left = device.longs(n);
    LongArray right = device.longs(n);
    IntArray leftRows = device.ints(3L * n);
    IntArray rightRows = device.ints(3L * n);
    Runnable reset =
        () -> {
          left.assign(JobInputs.joinKey(1, n));
          right.assign(JobInputs.joinKey(2, n));
        };
    reset.run();
    long[] heapLeft = left.toArray();
    long[] heapRight = right.toArray();
    return new Job<>(
        reset,
        sample("SortMergeJoin", "join", left, right, leftRows, rightRows),
        () -> PlainJobs.join(heapLeft, heapRight),
        expected ->
            checksum(leftRows.toArray(), rightRows.toArray())
                == checksum(expected.left(), expected.right()));
  }

  /** Ignores the order of the pairs, and the zeros that follow them. */
  private static long checksum(int[] left, int[] right) {
    return IntStream.range(0, left.length)
        .parallel()
        .mapToLong(i -> ((long) left[i] << 32 | right[i]) * 0x9e3779b97f4a7c15L)
        .map(mixed -> mixed ^ mixed >>> 29)
        .sum();
  }

  private static boolean close(DoubleArray actual, double[] expected) {
    try (DoubleArray right = actual.device().copyOf(expected)) {
      return actual.device().norm(actual.minus(right)) <= 1e-9 * actual.device().norm(right);
    }
  }

  /** The samples are in the unnamed package, which only reflection can reach from here. */
  private static Runnable sample(String className, String methodName, Object... arguments) {
    return () -> {
      try {
        for (Method method : Class.forName(className).getMethods()) {
          if (method.getName().equals(methodName)) {
            method.invoke(null, arguments);
          }
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    };
  }

  private static long bytesMoved(Device device) {
    return device.counters().bytesUploaded() + device.counters().bytesDownloaded();
  }
}

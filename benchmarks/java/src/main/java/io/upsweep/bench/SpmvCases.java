package io.upsweep.bench;

import io.upsweep.Device;
import io.upsweep.SparseMatrix;
import io.upsweep.TypedArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** y = A x on the CPU, beside the CSR loop in Java, serial and as a parallel stream. */
final class SpmvCases {
  /** Rows in a task of the parallel form, which is faster so than with a call for each row. */
  private static final int TASK_ROWS = 64;

  private interface Loop<A> {
    void multiply(A values, A x, A y, int from, int to);
  }

  private SpmvCases() {}

  static List<Case> all() {
    List<Case> cases = new ArrayList<>();
    add(cases, "27-point", Sparsity::stencil);
    add(cases, "random", Sparsity::random);
    add(cases, "power-law", Sparsity::powerLaw);
    return cases;
  }

  private static void add(List<Case> cases, String shape, IntFunction<Sparsity> sparsity) {
    add(cases, "spmv float " + shape, sparsity, SpmvCases::floats);
    add(cases, "spmv double " + shape, sparsity, SpmvCases::doubles);
  }

  private static void add(
      List<Case> cases,
      String label,
      IntFunction<Sparsity> sparsity,
      BiFunction<Device, Sparsity, Contest> contest) {
    Case.Setup setup =
        (rows, judge) -> {
          try (Device device = Device.cpu()) {
            judge.accept(contest.apply(device, sparsity.apply(rows)));
          }
        };
    for (int exponent : new int[] {12, 15, 18, 21}) {
      cases.add(new Case("cpu-scan-spmv", label + ", rows", 1 << exponent, setup));
    }
  }

  private static Contest floats(Device device, Sparsity shape) {
    float[] values = shape.values(Element.FLOAT);
    SparseMatrix a =
        device.csr(shape.rows(), shape.rows(), shape.offsets(), shape.columns(), values);
    return contest(a, Element.FLOAT, values, device::copyOf, shape::multiply);
  }

  private static Contest doubles(Device device, Sparsity shape) {
    double[] values = shape.values(Element.DOUBLE);
    SparseMatrix a =
        device.csr(shape.rows(), shape.rows(), shape.offsets(), shape.columns(), values);
    return contest(a, Element.DOUBLE, values, device::copyOf, shape::multiply);
  }

  private static <A> Contest contest(
      SparseMatrix matrix,
      Element<A> type,
      A values,
      Function<A, TypedArray<A, ?>> upload,
      Loop<A> loop) {
    int rows = (int) matrix.rows();
    A x = type.generate(Input.SMALL, rows);
    A y = type.allocate(rows);
    TypedArray<A, ?> ourX = upload.apply(x);
    TypedArray<A, ?> ourY = upload.apply(y);
    Runnable stream =
        () ->
            IntStream.range(0, rows / TASK_ROWS)
                .parallel()
                .forEach(
                    task -> loop.multiply(values, x, y, task * TASK_ROWS, (task + 1) * TASK_ROWS));
    return new Contest(
        new Contender("Upsweep", () -> matrix.multiply(ourX, ourY)),
        List.of(
            new Contender(Contender.jdk("loop"), () -> loop.multiply(values, x, y, 0, rows)),
            new Contender(Contender.jdk("parallel stream"), stream)),
        () -> Objects.deepEquals(ourY.toArray(), y));
  }
}

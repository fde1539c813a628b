package io.upsweep.bench;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.SparseMatrix;
import io.upsweep.TypedArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** y = A x on the CPU, beside the CSR loop in Java, serial and as a parallel stream. */
final class SpmvCases {
  /** Rows in a task of the parallel form. The loop over them keeps the call out of the hot part. */
  private static final int TASK_ROWS = 64;

  private interface Rows {
    void multiply(int from, int to);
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
    int size = shape.rows();
    float[] values = shape.values(Element.FLOAT);
    float[] x = Element.FLOAT.generate(Input.SMALL, size);
    float[] y = new float[size];
    SparseMatrix matrix = device.csr(size, size, shape.offsets(), shape.columns(), values);
    return contest(
        matrix,
        device.copyOf(x),
        device.floats(size),
        y,
        (from, to) -> {
          for (int row = from; row < to; row++) {
            y[row] = shape.dot(row, values, x);
          }
        });
  }

  private static Contest doubles(Device device, Sparsity shape) {
    int size = shape.rows();
    double[] values = shape.values(Element.DOUBLE);
    double[] x = Element.DOUBLE.generate(Input.SMALL, size);
    double[] y = new double[size];
    SparseMatrix matrix = device.csr(size, size, shape.offsets(), shape.columns(), values);
    return contest(
        matrix,
        device.copyOf(x),
        device.doubles(size),
        y,
        (from, to) -> {
          for (int row = from; row < to; row++) {
            y[row] = shape.dot(row, values, x);
          }
        });
  }

  private static <A> Contest contest(
      SparseMatrix matrix, DeviceArray x, TypedArray<A, ?> ourY, A theirY, Rows loop) {
    int rows = (int) matrix.rows();
    Runnable stream =
        () ->
            IntStream.range(0, rows / TASK_ROWS)
                .parallel()
                .forEach(task -> loop.multiply(task * TASK_ROWS, (task + 1) * TASK_ROWS));
    return new Contest(
        new Contender("Upsweep", () -> matrix.multiply(x, ourY)),
        List.of(
            new Contender(Contender.jdk("loop"), () -> loop.multiply(0, rows)),
            new Contender(Contender.jdk("parallel stream"), stream)),
        () -> Objects.deepEquals(ourY.toArray(), theirY));
  }
}

package io.upsweep.bench;

import static io.upsweep.Expr.index;
import static io.upsweep.Expr.where;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.DoubleArray;
import io.upsweep.Expr;
import io.upsweep.IntArray;
import io.upsweep.SparseMatrix;
import io.upsweep.Type;

/** The inputs of benchmarks/cpp/jobs, to the bit. Lengths are powers of two. */
final class JobInputs {
  private static final int EDGES_PER_VERTEX = 16;

  /** A matrix's arrays. */
  record Csr(IntArray offsets, IntArray columns, DoubleArray values) {
    static Csr of(SparseMatrix a) {
      Device device = a.device();
      Csr csr =
          new Csr(device.ints(a.rows() + 1), device.ints(a.entries()), device.doubles(a.entries()));
      a.rowOffsets(csr.offsets);
      a.columnIndices(csr.columns);
      a.values(csr.values);
      return csr;
    }

    PlainJobs.Csr onHeap() {
      return new PlainJobs.Csr(offsets.toArray(), columns.toArray(), values.toArray());
    }
  }

  private JobInputs() {}

  static Expr skewed(int seed, int end) {
    Expr u = Expr.uniform(Type.DOUBLE, seed);
    return u.times(u).times(u).times(end).as(Type.LONG);
  }

  static Expr joinKey(int seed, int n) {
    return Expr.uniform(Type.LONG, seed).and(n / 2 - 1).times(0x5851f42d4c957f2dL);
  }

  static SparseMatrix grid(Device device, int n, int dimensions, boolean varied) {
    int points = 2 * dimensions + 1;
    int side = 1 << Integer.numberOfTrailingZeros(n) / dimensions;
    Expr row = index().dividedBy(points);
    Expr k = index().remainder(points);
    Expr shortStride = where(k.greaterThan(2), Expr.of(side), k.greaterThan(0));
    Expr stride = where(k.atMost(4), shortStride, side * side);
    Expr column = row.plus(where(k.and(1), stride, stride.negate())).and(n - 1);
    Expr noise = row.plus(column).times(7919).remainder(1_000_003).times(1e-7);
    Expr coupling = varied ? noise.plus(0.9) : Expr.of(1);
    return matrix(device, n, points, row, column, where(k, coupling.negate(), points - 0.99));
  }

  static SparseMatrix powerLaw(Device device, int n) {
    return matrix(
        device,
        n,
        EDGES_PER_VERTEX,
        scrambled(skewed(1, n), n),
        scrambled(skewed(2, n), n),
        Expr.of(1));
  }

  private static Expr scrambled(Expr number, int end) {
    Expr spread = number.times(0x9e3779b1L).and(end - 1);
    return spread.xor(spread.shiftRight(7)).times(0x85ebca6bL).and(end - 1);
  }

  private static SparseMatrix matrix(
      Device device, int n, long perRow, Expr row, Expr column, Expr value) {
    try (DeviceArray rows = device.ints(n * perRow);
        DeviceArray columns = device.ints(n * perRow);
        DeviceArray values = device.doubles(n * perRow)) {
      rows.assign(row);
      columns.assign(column);
      values.assign(value);
      return device.coordinates(n, n, rows, columns, values);
    }
  }
}

import static io.upsweep.Expr.index;
import static io.upsweep.Expr.where;

import io.upsweep.Device;
import io.upsweep.DoubleArray;
import io.upsweep.Expr;
import io.upsweep.IntArray;
import io.upsweep.Recording;
import io.upsweep.Scope;
import io.upsweep.SparseMatrix;
import io.upsweep.Type;

/**
 * Solves A x = b by conjugate gradients, preconditioned with A's diagonal. A is the symmetric
 * positive definite Matrix Market file named on the command line, or else a generated matrix.
 */
public class ConjugateGradient {
  private static final double TOLERANCE = 1e-9;
  private static final int STEPS_PER_LOOK = 20;

  /** Overwrites x, and returns the number of steps taken. */
  public static int solve(
      SparseMatrix a, DoubleArray diagonal, DoubleArray b, DoubleArray x, int maxSteps) {
    Device device = a.device();
    try (Scope scope = device.scope()) {
      DoubleArray r = device.doubles(a.rows());
      DoubleArray p = device.doubles(a.rows());
      DoubleArray ap = device.doubles(a.rows());
      DoubleArray pap = device.doubles(1); // Scalars stay on the device.
      DoubleArray rz = device.doubles(1);
      DoubleArray nextRz = device.doubles(1);
      Expr z = r.dividedBy(diagonal); // Expressions take no memory.
      Expr alpha = where(rz.notEqualTo(0), rz.dividedBy(pap), 0);
      Expr beta = where(rz.notEqualTo(0), nextRz.dividedBy(rz), 0);

      x.assign(0);
      r.assign(b);
      p.assign(z);
      device.dot(r, z, rz);
      Recording step =
          device.record(
              () -> {
                a.multiply(p, ap);
                device.dot(p, ap, pap);
                r.assign(r.minus(alpha.times(ap)));
                device.dot(r, z, nextRz);
                x.assign(x.plus(alpha.times(p)));
                p.assign(z.plus(beta.times(p)));
                rz.assign(nextRz);
              });

      double goal = TOLERANCE * device.norm(b);
      int steps = 1; // Recording took the first.
      for (; steps < maxSteps && (steps % STEPS_PER_LOOK != 0 || device.norm(r) > goal); steps++) {
        step.replay();
      }
      return steps;
    }
  }

  public static void main(String[] args) {
    try (Device device = Device.best()) {
      SparseMatrix a =
          args.length > 0 ? device.readMatrixMarket(args[0], Type.DOUBLE) : ring(device, 100_000);
      DoubleArray diagonal = device.doubles(a.rows());
      DoubleArray b = device.doubles(a.rows());
      DoubleArray x = device.doubles(a.columns());
      a.diagonal(diagonal);
      x.assign(Expr.uniform(Type.DOUBLE, 1));
      a.multiply(x, b);

      long downloaded = device.counters().bytesDownloaded();
      int steps = solve(a, diagonal, b, x, 100_000);
      downloaded = device.counters().bytesDownloaded() - downloaded;
      System.out.printf("%s%n  %d steps, in which the host read %d bytes%n", a, steps, downloaded);

      double residual = plainResidual(a, x.toArray(), b.toArray());
      System.out.printf("  plain Java finds |b - A x| / |b| = %.1e%n", residual);
      if (!(residual <= 10 * TOLERANCE)) {
        throw new AssertionError("no solution; is the matrix symmetric positive definite?");
      }
    }
  }

  /** Has 2.01 on the diagonal, and -1 beside it and in the corners. */
  private static SparseMatrix ring(Device device, int n) {
    IntArray rows = device.ints(3L * n);
    IntArray columns = device.ints(3L * n);
    DoubleArray values = device.doubles(3L * n);
    rows.assign(index().dividedBy(3));
    columns.assign(rows.plus(index().remainder(3)).plus(n - 1).remainder(n));
    values.assign(where(rows.equalTo(columns), Expr.of(2.01), -1));
    return device.coordinates(n, n, rows, columns, values);
  }

  private static double plainResidual(SparseMatrix a, double[] x, double[] b) {
    IntArray rowOffsets = a.device().ints(a.rows() + 1);
    IntArray columnIndices = a.device().ints(a.entries());
    DoubleArray entries = a.device().doubles(a.entries());
    a.rowOffsets(rowOffsets);
    a.columnIndices(columnIndices);
    a.values(entries);
    int[] offsets = rowOffsets.toArray();
    int[] columns = columnIndices.toArray();
    double[] values = entries.toArray();

    double error = 0;
    double size = Double.MIN_NORMAL;
    for (int row = 0; row < b.length; row++) {
      double rest = b[row];
      for (int e = offsets[row]; e < offsets[row + 1]; e++) {
        rest -= values[e] * x[columns[e]];
      }
      error = Math.hypot(error, rest);
      size = Math.hypot(size, b[row]);
    }
    return error / size;
  }
}

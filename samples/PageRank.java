import static io.upsweep.Expr.where;

import io.upsweep.Device;
import io.upsweep.DoubleArray;
import io.upsweep.Expr;
import io.upsweep.IntArray;
import io.upsweep.Op;
import io.upsweep.Recording;
import io.upsweep.Scope;
import io.upsweep.SparseMatrix;
import io.upsweep.Type;
import java.util.Arrays;

/**
 * Ranks the pages of a graph: the Matrix Market file named on the command line, whose entry (i, j)
 * is a link from i to j whatever its value, or else a random one.
 */
public class PageRank {
  private static final double DAMPING = 0.85;
  private static final int STEPS = 100;

  /** Row j of {@code incoming} has a 1 for each page that links to j. */
  public static void rank(
      SparseMatrix incoming, IntArray linkCounts, DoubleArray ranks, int steps) {
    Device device = incoming.device();
    long n = ranks.length();
    try (Scope scope = device.scope()) {
      DoubleArray shares = device.doubles(n);
      DoubleArray received = ranks; // The ranks are a formula until the end.
      DoubleArray stranded = device.doubles(1); // The rank of pages without links goes to all.
      Expr rank = received.plus(stranded.dividedBy(n)).times(DAMPING).plus((1 - DAMPING) / n);

      received.assign(1.0 / n);
      Recording step =
          device.record(
              () -> {
                shares.assign(rank.dividedBy(linkCounts.max(1)));
                device.reduce(where(linkCounts.equalTo(0), rank, 0), stranded, Op.SUM);
                incoming.multiply(shares, received);
              });
      for (int i = 1; i < steps; i++) { // Recording took the first.
        step.replay();
      }
      ranks.assign(rank);
    }
  }

  public static void main(String[] args) {
    try (Device device = Device.best()) {
      SparseMatrix links =
          args.length > 0 ? device.readMatrixMarket(args[0], Type.DOUBLE) : random(device, 50_000);
      long n = links.rows();
      IntArray offsets = device.ints(n + 1);
      IntArray targets = device.ints(links.entries());
      IntArray linkCounts = device.ints(n);
      DoubleArray ones = device.doubles(links.entries());
      links.rowOffsets(offsets);
      links.columnIndices(targets);
      linkCounts.assign(offsets.slice(1, n + 1).minus(offsets.slice(0, n)));
      ones.assign(1);

      DoubleArray ranks = device.doubles(n);
      rank(device.csr(n, n, offsets, targets, ones).transpose(), linkCounts, ranks, STEPS);
      long best = device.argmax(ranks);
      System.out.printf("%s%n  page %d leads with %.6f%n", links, best, ranks.get(best));

      double[] actual = ranks.toArray();
      double[] expected = plainRanks(offsets.toArray(), targets.toArray());
      for (int page = 0; page < n; page++) {
        if (!(Math.abs(actual[page] / expected[page] - 1) < 1e-9)) {
          throw new AssertionError(
              "page " + page + ": " + actual[page] + ", not " + expected[page]);
        }
      }
      System.out.println("  every rank matches plain Java's");
    }
  }

  /** Links favour the first pages. */
  private static SparseMatrix random(Device device, int n) {
    IntArray from = device.ints(4L * n);
    IntArray to = device.ints(4L * n);
    from.assign(Expr.uniform(Type.DOUBLE, 1).times(n));
    to.assign(Expr.uniform(Type.DOUBLE, 2).times(Expr.uniform(Type.DOUBLE, 3)).times(n));
    return device.coordinates(n, n, from, to, device.doubles(4L * n));
  }

  private static double[] plainRanks(int[] offsets, int[] targets) {
    int n = offsets.length - 1;
    double[] ranks = new double[n];
    Arrays.fill(ranks, 1.0 / n);
    for (int step = 0; step < STEPS; step++) {
      double[] received = new double[n];
      double stranded = 0;
      for (int page = 0; page < n; page++) {
        int links = offsets[page + 1] - offsets[page];
        stranded += links == 0 ? ranks[page] : 0;
        for (int e = offsets[page]; e < offsets[page + 1]; e++) {
          received[targets[e]] += ranks[page] / links;
        }
      }
      for (int page = 0; page < n; page++) {
        ranks[page] = (received[page] + stranded / n) * DAMPING + (1 - DAMPING) / n;
      }
    }
    return ranks;
  }
}

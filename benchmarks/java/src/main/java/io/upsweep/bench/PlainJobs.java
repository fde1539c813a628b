package io.upsweep.bench;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The jobs of the samples in plain Java, on all cores. */
final class PlainJobs {
  private static final double DAMPING = 0.85;
  private static final int CHUNK = 4096;

  /** A square matrix. */
  record Csr(int[] offsets, int[] columns, double[] values) {
    int rows() {
      return offsets.length - 1;
    }

    double rowTimes(int row, double[] x) {
      double sum = 0;
      for (int e = offsets[row]; e < offsets[row + 1]; e++) {
        sum += values[e] * x[columns[e]];
      }
      return sum;
    }
  }

  /** For each distinct key, in ascending order. */
  record Groups(int[] keys, int[] sizes, float[] largest) {}

  /** In no particular order. */
  record Pairs(int[] left, int[] right) {}

  private PlainJobs() {}

  static double[] conjugateGradient(Csr a, double[] diagonal, double[] b, int steps) {
    int n = b.length;
    double[] x = new double[n];
    double[] r = b.clone();
    double[] p = new double[n];
    double[] ap = new double[n];
    forEach(n, i -> p[i] = r[i] / diagonal[i]);
    double rz = sum(n, i -> r[i] * p[i]);
    for (int step = 0; step < steps; step++) {
      forEach(n, i -> ap[i] = a.rowTimes(i, p));
      double alpha = rz / sum(n, i -> p[i] * ap[i]);
      forEach(n, i -> r[i] -= alpha * ap[i]);
      double next = sum(n, i -> r[i] * (r[i] / diagonal[i]));
      double beta = next / rz;
      rz = next;
      forEach(
          n,
          i -> {
            x[i] += alpha * p[i];
            p[i] = r[i] / diagonal[i] + beta * p[i];
          });
    }
    return x;
  }

  static double[] pageRank(Csr incoming, int[] linkCounts, int steps) {
    int n = incoming.rows();
    double[] ranks = new double[n];
    double[] shares = new double[n];
    Arrays.fill(ranks, 1.0 / n);
    for (int step = 0; step < steps; step++) {
      forEach(n, i -> shares[i] = ranks[i] / Math.max(linkCounts[i], 1));
      double base = (sum(n, i -> linkCounts[i] == 0 ? ranks[i] : 0) * DAMPING + 1 - DAMPING) / n;
      forEach(n, i -> ranks[i] = incoming.rowTimes(i, shares) * DAMPING + base);
    }
    return ranks;
  }

  static int[] breadthFirstSearch(Csr graph) {
    // One more than the distance, so that 0 means unseen.
    AtomicIntegerArray depths = new AtomicIntegerArray(graph.rows());
    depths.set(0, 1);
    for (int[] frontier = {0}; frontier.length > 0; ) {
      int depth = depths.get(frontier[0]) + 1;
      IntStream vertices = IntStream.of(frontier);
      frontier =
          (frontier.length > CHUNK ? vertices.parallel() : vertices)
              .mapMulti(
                  (vertex, next) -> {
                    for (int e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; e++) {
                      int to = graph.columns[e];
                      if (depths.getPlain(to) == 0 && depths.compareAndSet(to, 0, depth)) {
                        next.accept(to);
                      }
                    }
                  })
              .toArray();
    }
    return IntStream.range(0, graph.rows())
        .parallel()
        .map(i -> (depths.getPlain(i) - 1) & Integer.MAX_VALUE)
        .toArray();
  }

  /** No value is negative, so their bits order as they do. */
  static Groups groupBy(int[] keys, float[] values, int k) {
    int n = keys.length;
    long[] rows = new long[n];
    forEach(n, i -> rows[i] = (long) keys[i] << 32 | Float.floatToRawIntBits(values[i]));
    Arrays.parallelSort(rows);
    int[] lasts =
        IntStream.range(0, n)
            .parallel()
            .filter(i -> i == n - 1 || rows[i] >> 32 != rows[i + 1] >> 32)
            .toArray();
    Groups groups =
        new Groups(new int[lasts.length], new int[lasts.length], new float[lasts.length * k]);
    forEach(
        lasts.length,
        g -> {
          groups.keys[g] = (int) (rows[lasts[g]] >> 32);
          groups.sizes[g] = lasts[g] - (g == 0 ? -1 : lasts[g - 1]);
          for (int rank = 0; rank < k; rank++) {
            groups.largest[g * k + rank] =
                rank < groups.sizes[g]
                    ? Float.intBitsToFloat((int) rows[lasts[g] - rank])
                    : Float.NaN;
          }
        });
    return groups;
  }

  /** A hash join, since the JDK cannot sort primitive pairs. The lengths are powers of two. */
  static Pairs join(long[] left, long[] right) {
    int shift = Long.numberOfLeadingZeros(right.length) + 1;
    // Rows are numbered from 1 in these chains, which end at 0.
    AtomicIntegerArray heads = new AtomicIntegerArray(right.length);
    int[] next = new int[right.length];
    forEach(
        right.length, row -> next[row] = heads.getAndSet((int) (right[row] >>> shift), row + 1));
    int[] ends = new int[left.length];
    forEach(
        left.length,
        row -> {
          for (int at = heads.getPlain((int) (left[row] >>> shift)); at > 0; at = next[at - 1]) {
            ends[row] += right[at - 1] == left[row] ? 1 : 0;
          }
        });
    Arrays.parallelPrefix(ends, Integer::sum);
    Pairs pairs = new Pairs(new int[ends[left.length - 1]], new int[ends[left.length - 1]]);
    forEach(
        left.length,
        row -> {
          for (int at = heads.getPlain((int) (left[row] >>> shift)); at > 0; at = next[at - 1]) {
            if (right[at - 1] == left[row]) {
              pairs.left[--ends[row]] = row;
              pairs.right[ends[row]] = at - 1;
            }
          }
        });
    return pairs;
  }

  private static void forEach(int n, IntConsumer body) {
    IntStream.range(0, n).parallel().forEach(body);
  }

  /** A stream's own sum is compensated, and so slower. */
  private static double sum(int n, IntToDoubleFunction term) {
    return IntStream.range(0, n).parallel().mapToDouble(term).reduce(0, Double::sum);
  }
}

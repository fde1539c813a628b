import static io.upsweep.Expr.index;
import static io.upsweep.Expr.where;

import io.upsweep.Device;
import io.upsweep.Expr;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import io.upsweep.Op;
import io.upsweep.Recording;
import io.upsweep.Scope;
import io.upsweep.SparseMatrix;
import io.upsweep.Type;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/**
 * Counts the edges from the busiest vertex to every other: in the Matrix Market file named on the
 * command line, whose entry (i, j) is an edge from i to j, or else in a random graph.
 */
public class BreadthFirstSearch {
  private static final int UNREACHED = Integer.MAX_VALUE;
  private static final int LEVELS_PER_LOOK = 8;

  /** Takes a graph as CSR, and writes each vertex's distance. */
  public static void search(IntArray offsets, IntArray targets, int start, IntArray distances) {
    Device device = distances.device();
    try (Scope scope = device.scope()) {
      IntArray frontier = device.ints(distances.length());
      LongArray size = device.copyOf(new long[] {1}); // Counts stay on the device.
      IntArray level = device.ints(1);
      Expr vertex = frontier.first(size);

      frontier.set(0, start);
      distances.assign(where(index().equalTo(start), Expr.of(0), UNREACHED));
      Recording levels =
          device.record(
              () -> {
                for (int i = 1; i <= LEVELS_PER_LOOK; i++) {
                  Expr next = level.plus(i);
                  device.relaxNeighbors(next, vertex, offsets, targets, distances, frontier, size);
                }
                level.assign(level.plus(LEVELS_PER_LOOK));
              });
      while (size.get(0) > 0) {
        levels.replay();
      }
    }
  }

  public static void main(String[] args) {
    try (Device device = Device.best()) {
      SparseMatrix graph =
          args.length > 0 ? device.readMatrixMarket(args[0], Type.FLOAT) : random(device, 500_000);
      IntArray offsets = device.ints(graph.rows() + 1);
      IntArray targets = device.ints(graph.entries());
      IntArray distances = device.ints(graph.rows());
      graph.rowOffsets(offsets);
      graph.columnIndices(targets);

      distances.assign(offsets.at(index().plus(1)).minus(offsets.at(index()))); // Degrees, for now.
      int start = (int) device.argmax(distances);
      search(offsets, targets, start, distances);
      Expr reached = distances.lessThan(UNREACHED);
      System.out.printf(
          "%s%n  %d vertices lie within %d edges%n",
          graph, device.reduce(reached, Op.SUM), device.reduce(distances.times(reached), Op.MAX));

      int[] expected = plainSearch(offsets.toArray(), targets.toArray(), start);
      if (!Arrays.equals(distances.toArray(), expected)) {
        throw new AssertionError("the distances differ from plain Java's");
      }
      System.out.println("  every distance matches plain Java's");
    }
  }

  /** Three edges leave each vertex. */
  private static SparseMatrix random(Device device, int n) {
    IntArray from = device.ints(3L * n);
    IntArray to = device.ints(3L * n);
    from.assign(index().dividedBy(3));
    to.assign(Expr.uniform(Type.DOUBLE, 1).times(n));
    return device.coordinates(n, n, from, to, device.floats(3L * n));
  }

  private static int[] plainSearch(int[] offsets, int[] targets, int start) {
    int[] distances = new int[offsets.length - 1];
    Arrays.setAll(distances, vertex -> vertex == start ? 0 : UNREACHED);
    for (Queue<Integer> queue = new ArrayDeque<>(List.of(start)); !queue.isEmpty(); ) {
      int vertex = queue.remove();
      for (int e = offsets[vertex]; e < offsets[vertex + 1]; e++) {
        if (distances[targets[e]] == UNREACHED) {
          distances[targets[e]] = distances[vertex] + 1;
          queue.add(targets[e]);
        }
      }
    }
    return distances;
  }
}

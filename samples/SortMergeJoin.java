import io.upsweep.Device;
import io.upsweep.Expr;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import io.upsweep.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Finds every pair of rows of two tables whose keys are equal. */
public class SortMergeJoin {
  /**
   * Sorts the keys, and writes the rows of each pair, ordered by key, left row and right row.
   * Returns the number of pairs.
   */
  public static long join(LongArray left, LongArray right, IntArray leftRows, IntArray rightRows) {
    Device device = left.device();
    try (Scope scope = device.scope()) {
      IntArray leftOrder = sortRows(left);
      IntArray rightOrder = sortRows(right);
      IntArray from = device.ints(left.length());
      IntArray to = device.ints(left.length());
      device.equalRange(right, left, from, to);

      // Each pair first gets its place among the left keys, and its rank among their matches.
      long pairs = device.expand(to.minus(from), leftRows, rightRows);
      IntArray places = leftRows.slice(0, pairs);
      IntArray ranks = rightRows.slice(0, pairs);
      ranks.assign(rightOrder.at(from.at(places).plus(ranks)));
      places.assign(leftOrder.at(places));
      return pairs;
    }
  }

  /** Sorts the keys, and returns the row that each came from. */
  private static IntArray sortRows(LongArray keys) {
    IntArray rows = keys.device().ints(keys.length());
    rows.assign(Expr.index());
    keys.device().sort(keys, rows);
    return rows;
  }

  public static void main(String[] args) {
    long[] left = new SplittableRandom(1).longs(400_000, 0, 200_000).toArray();
    long[] right = new SplittableRandom(2).longs(300_000, 0, 200_000).toArray();
    try (Device device = Device.best()) {
      IntArray leftRows = device.ints(1_000_000);
      IntArray rightRows = device.ints(1_000_000);
      long pairs = join(device.copyOf(left), device.copyOf(right), leftRows, rightRows);
      System.out.printf("%,d pairs on %s%n", pairs, device);

      List<int[]> expected = plainJoin(left, right);
      if (!Arrays.equals(leftRows.slice(0, pairs).toArray(), side(expected, 0))
          || !Arrays.equals(rightRows.slice(0, pairs).toArray(), side(expected, 1))) {
        throw new AssertionError("the pairs differ from plain Java's");
      }
      System.out.println("  every pair matches plain Java's");
    }
  }

  private static List<int[]> plainJoin(long[] left, long[] right) {
    Map<Long, List<Integer>> rowsByKey = new HashMap<>();
    for (int row = 0; row < right.length; row++) {
      rowsByKey.computeIfAbsent(right[row], key -> new ArrayList<>()).add(row);
    }
    return IntStream.range(0, left.length)
        .boxed()
        .sorted(Comparator.comparingLong(row -> left[row]))
        .flatMap(
            row ->
                rowsByKey.getOrDefault(left[row], List.of()).stream().map(r -> new int[] {row, r}))
        .toList();
  }

  private static int[] side(List<int[]> pairs, int which) {
    return pairs.stream().mapToInt(pair -> pair[which]).toArray();
  }
}

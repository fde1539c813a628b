package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.upsweep.ByteArray;
import io.upsweep.DoubleArray;
import io.upsweep.IntArray;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Ranges, grids and faults of {@code forEach}. */
class LoopTest {
  private static final int POISON = -77;

  @Everywhere
  void rangesAroundBatchesAndBlocks(Place place) {
    int[] values = new SplittableRandom(3).ints(2100).toArray();
    IntArray in = place.device().copyOf(values);
    for (int from : new int[] {1, 4, 7}) {
      for (int count : new int[] {0, 1, 4, 1023, 1024, 2050}) {
        IntArray out = poisoned(place, values.length);
        place
            .loops()
            .forEach(
                from,
                from + count,
                i -> {
                  if (i % 100 != 0) {
                    out.set(i, in.get(i - 1) + 3 * in.get(i));
                  }
                });
        int[] expected = new int[values.length];
        Arrays.setAll(
            expected,
            i ->
                i >= from && i < from + count && i % 100 != 0
                    ? values[i - 1] + 3 * values[i]
                    : POISON);
        assertArrayEquals(expected, out.toArray());
      }
    }
  }

  @Everywhere
  void slicesThatAreNotAlignedAndLongIndices(Place place) {
    DoubleArray whole = place.device().doubles(1002);
    DoubleArray out = whole.slice(1, 1001);
    ByteArray in = place.device().copyOf(new byte[1003]).slice(3, 1003);
    long base = (1L << 40) - 501;
    place.loops().forEach(base, base + out.length(), i -> out.set(i - base, i + in.get(i - base)));
    double[] expected = new double[1002];
    Arrays.setAll(expected, i -> i == 0 || i == 1001 ? 0 : base + i - 1);
    assertArrayEquals(expected, whole.toArray());
  }

  @Everywhere
  void rangesAtTheEndsOfInt(Place place) {
    for (int from : new int[] {Integer.MIN_VALUE, -5, Integer.MAX_VALUE - 11}) {
      IntArray out = poisoned(place, 11);
      place.loops().forEach(from, from + 11, i -> out.set(i - from, i));
      assertArrayEquals(IntStream.range(from, from + 11).toArray(), out.toArray());
    }
  }

  @Everywhere
  void grids(Place place) {
    int tall = place.name().equals("C++") ? 1100 : 68_000_000; // More blocks than fit in y.
    for (int[] size :
        new int[][] {{0, 5}, {5, 0}, {1, 1}, {1, 1500}, {tall, 1}, {9, 131}, {37, 256}}) {
      int columns = size[1];
      ByteArray out = place.device().bytes(size[0] * columns);
      place.loops().forEach(size[0], columns, (y, x) -> out.set(y * columns + x, mark(y, x)));
      byte[] expected = new byte[size[0] * columns];
      for (int y = 0, i = 0; y < size[0]; y++) {
        for (int x = 0; x < columns; x++) {
          expected[i++] = mark(y, x);
        }
      }
      assertArrayEquals(expected, out.toArray());
    }
  }

  @Everywhere
  void partsOfAGridThatBeginAndEndInsideRows(Place place) {
    for (int[] part : new int[][] {{3, 9}, {3, 20}, {20, 61}, {17, 103}, {0, 41}}) {
      IntArray out = poisoned(place, 120);
      Lambda.GridBody body = (y, x) -> out.set(y * 20 + x, out.get(y * 20 + x) + y * 20 + x);
      Job whole = Job.grid(6, 20, new Closure("body", body, Signature.GRID_BODY));
      place.runner().applyAsLong(whole.part(part[0], part[1]));
      int[] expected = new int[120];
      Arrays.setAll(expected, i -> i >= part[0] && i < part[1] ? POISON + i : POISON);
      assertArrayEquals(expected, out.toArray());
    }
  }

  @Everywhere
  void theLowestFailingIndexThrowsAndAllBeforeItHaveRun(Place place) {
    int[] indices = new int[5000];
    int[] divisors = new int[5000];
    int[] table = {42};
    for (int failing : new int[] {4999, 1234, 0}) {
      for (int i = 0; i < indices.length; i++) {
        indices[i] = i < failing ? 0 : -1 - i;
        divisors[i] = i <= failing ? 1 : 0;
      }
      int[] out = new int[5000];
      Lambda.IntBody body = i -> out[i] = 1 / divisors[i] + lookUp(table, indices[i]);
      Throwable thrown =
          assertThrows(
              ArrayIndexOutOfBoundsException.class, () -> place.loops().forEach(5000, body));
      Faults.assertMessage("Index " + (-1 - failing) + " out of bounds for length 1", thrown);
      if (!Faults.isReadyMade(thrown)) {
        assertEquals("lookUp", thrown.getStackTrace()[0].getMethodName());
      }
      assertArrayEquals(IntStream.range(0, 5000).map(i -> i < failing ? 43 : 0).toArray(), out);
    }
  }

  @Everywhere
  void aFailingBatchRunsEachOfItsIterationsOnce(Place place) {
    IntArray x = place.device().copyOf(IntStream.range(0, 3002).toArray());
    Lambda.IntBody body = i -> x.set(i, x.get(i) + 1);
    Throwable thrown =
        assertThrows(IndexOutOfBoundsException.class, () -> place.loops().forEach(4000, body));
    Faults.assertMessage("Index 3002 out of bounds for length 3002", thrown);
    assertArrayEquals(IntStream.range(1, 3003).toArray(), x.toArray());
    place.loops().forEach(3002, body);
    assertArrayEquals(IntStream.range(2, 3004).toArray(), x.toArray());
  }

  @Everywhere
  void cellsFailInTheOrderOfTheRows(Place place) {
    int[] none = {};
    Lambda.GridBody body =
        (y, x) -> {
          if (y * 300 + x >= 2 * 300 + 299) {
            none[y * 1000 + x] = 1;
          }
        };
    Throwable thrown =
        assertThrows(
            ArrayIndexOutOfBoundsException.class, () -> place.loops().forEach(20, 300, body));
    Faults.assertMessage("Index 2299 out of bounds for length 0", thrown);
  }

  @Everywhere
  void arraysOfArraysOfAnyLengths(Place place) {
    int[] lengths = {3, 0, HeapCopy.PIECE + 5, 0, 1, 40, 0};
    int[][] in = new int[lengths.length][];
    long[][] out = new long[lengths.length][];
    for (int y = 0; y < lengths.length; y++) {
      in[y] = new SplittableRandom(y).ints(lengths[y]).toArray();
      out[y] = new long[lengths[y]];
      Arrays.fill(out[y], POISON);
    }
    Lambda.GridBody body =
        (y, x) -> {
          long[] row = out[y];
          if (x < row.length) {
            row[row.length - 1 - x] = in[y][row.length - 1 - x] + (long) in.length;
          }
        };
    place.loops().forEach(lengths.length, 30, body);
    for (int y = 0; y < lengths.length; y++) {
      int[] row = in[y];
      long[] expected = new long[row.length];
      Arrays.setAll(expected, x -> x < row.length - 30 ? POISON : row[x] + 7L);
      assertArrayEquals(expected, out[y]);
    }
    Throwable thrown =
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> place.loops().forEach(9, 1, body));
    Faults.assertMessage("Index 7 out of bounds for length 7", thrown);
  }

  private static byte mark(int row, int column) {
    return (byte) (1 + (row * 7 + column) % 251);
  }

  private static int lookUp(int[] table, int index) {
    return table[index];
  }

  private static IntArray poisoned(Place place, int length) {
    int[] poison = new int[length];
    Arrays.fill(poison, POISON);
    return place.device().copyOf(poison);
  }
}

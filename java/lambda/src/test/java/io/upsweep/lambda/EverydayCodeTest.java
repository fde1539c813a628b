package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Loops as people write them, against the same code in a plain loop. */
class EverydayCodeTest {
  private static final int COUNT = 203;

  private interface Constants {
    int[] DIGITS = {3, 1, 4, 1, 5};
    double ROOT = Math.sqrt(2);
  }

  private static class Scale {
    int factor = 3;

    int of(int x) {
      return x * factor;
    }

    int twice(int x) {
      return of(of(x));
    }
  }

  private static final class Shifted extends Scale implements Constants {
    final int factor = 5;

    @Override
    int twice(int x) {
      return super.twice(x) + factor;
    }
  }

  private static class Data {
    private final SplittableRandom random = new SplittableRandom(5);
    private final int[] ints = random.ints(COUNT).toArray();
    private final double[] doubles = random.doubles(COUNT, -9, 9).toArray();
    private final int[][] rows = new int[COUNT][];
    private final byte[] bytes = new byte[COUNT];
    private final char[] letters = new char[COUNT];
    private final Shifted scale = new Shifted();

    Data() {
      random.nextBytes(bytes);
      Arrays.setAll(rows, i -> random.ints(i % 7, 0, 50).sorted().toArray());
    }

    void switchesAndLabels(int i) {
      int count = 0;
      search:
      for (int[] row : rows) {
        for (int value : row) {
          switch (value - i) {
            case 0 -> {
              break search;
            }
            case -1, 1, Integer.MIN_VALUE -> {
              continue search;
            }
            default -> count++;
          }
        }
      }
      ints[i] = count;
    }

    void narrowingAssignments(int i) {
      bytes[i] >>>= 1;
      letters[i] -= (short) (doubles[i] * 1e9);
      short small = (short) ints[i];
      small *= bytes[i]++;
      ints[i] = small + --letters[i];
    }

    void objectsAndConstants(int i) {
      int digit = Shifted.DIGITS[i % 5];
      doubles[i] += scale == null ? 0 : scale.twice(digit) * Constants.ROOT;
    }

    void rowsAndJavasHelpers(int i) {
      ints[i] = Arrays.binarySearch(rows[i], 20) + Math.floorMod(ints[i], 7);
      Arrays.fill(rows[i], (int) Math.round(doubles[i]));
    }

    Object[] all() {
      return new Object[] {ints, doubles, rows, bytes, letters};
    }
  }

  static Stream<Named<Function<Data, Lambda.IntBody>>> loops() {
    return Stream.of(
        Named.of("switches and labels", data -> data::switchesAndLabels),
        Named.of("narrowing assignments", data -> data::narrowingAssignments),
        Named.of("objects and constants", data -> data::objectsAndConstants),
        Named.of("rows and Java's helpers", data -> data::rowsAndJavasHelpers));
  }

  @ParameterizedTest
  @MethodSource("loops")
  void agreesWithPlainJava(Function<Data, Lambda.IntBody> loop) {
    Data expected = new Data();
    for (int i = 0; i < COUNT; i++) {
      loop.apply(expected).apply(i);
    }
    Data actual = new Data();
    try (Place place = Place.generated()) {
      place.loops().forEach(COUNT, loop.apply(actual));
    }
    assertArrayEquals(expected.all(), actual.all());
  }
}

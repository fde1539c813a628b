package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.upsweep.FloatArray;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Reductions and scans with a user's operator. */
class FoldTest {
  /** Around a thread's batch, a warp's and a block's, for 8-byte values. */
  private static final int[] LENGTHS = {0, 1, 2, 5, 33, 128, 129, 1024, 1025, 4097};

  /** Enough for several rounds in each warp, which would take too long to mimic on the host. */
  private static final int LARGE = (1 << 23) + 77;

  /** Composes two maps x to ax + b of ints, and so tells every order of its operands apart. */
  private static long compose(long first, long second) {
    int factor = (int) (second >> 32);
    return (long) ((int) (first >> 32) * factor) << 32
        | (int) first * factor + (int) second & 0xffffffffL;
  }

  @Everywhere
  void operandsKeepTheirOrder(Place place) {
    Lambda.LongOperator operator = FoldTest::compose;
    Closure composing = new Closure("operator", operator, Signature.LONG_OPERATOR);
    for (int length : lengths(place)) {
      long[] maps =
          new SplittableRandom(length).longs(length).map(bits -> bits | 1L << 32).toArray();
      long initial = 3L << 32 | 5;
      long[] inclusive = new long[length];
      long[] exclusive = new long[length];
      long total = initial;
      for (int i = 0; i < length; i++) {
        inclusive[i] = i == 0 ? maps[0] : compose(inclusive[i - 1], maps[i]);
        exclusive[i] = total;
        total = compose(total, maps[i]);
      }
      LongArray in = place.device().copyOf(maps);
      LongArray out = place.device().longs(length);
      assertEquals(total, place.loops().reduce(in.length(), initial, in::get, operator));
      place.runner().applyAsLong(Job.scan(in, composing, null, out));
      assertArrayEquals(inclusive, out.toArray());
      place.runner().applyAsLong(Job.scan(in, composing, initial, in));
      assertArrayEquals(exclusive, in.toArray());
    }
  }

  @Everywhere
  void anOperatorThatDividesByItsOperandsNeverSeesPadding(Place place) {
    Lambda.IntOperator operator = (a, b) -> a / a * a + b / b * b;
    Closure adding = new Closure("operator", operator, Signature.INT_OPERATOR);
    for (int length : new int[] {1, 33, 257, 2049, 4097}) {
      int[] ones = IntStream.range(0, length).map(i -> 1).toArray();
      IntArray x = place.device().copyOf(ones);
      assertEquals(length + 1, place.loops().reduce(length, 1, i -> ones[i], operator));
      place.runner().applyAsLong(Job.scan(x, adding, null, x));
      assertArrayEquals(IntStream.rangeClosed(1, length).toArray(), x.toArray());

      ones[length - 1] = 0; // No result of an exclusive scan depends on it.
      x.copyFrom(ones);
      place.runner().applyAsLong(Job.scan(x, adding, 1L, x));
      assertArrayEquals(IntStream.rangeClosed(1, length).toArray(), x.toArray());
    }
  }

  @Everywhere
  void aFailingTermThrowsItsOwnExceptionAndNotTheOperators(Place place) {
    int[] ones = new int[2500];
    Arrays.fill(ones, 1);
    int[] zero = {0};
    Lambda.IntToInt term = i -> i == 9 ? ones[i] - zero[0] : ones[i];
    Lambda.IntOperator operator = (a, b) -> a + b / b * b;
    Throwable thrown =
        assertThrows(
            ArrayIndexOutOfBoundsException.class,
            () -> place.loops().reduce(5000, 0, term, operator));
    Faults.assertMessage("Index 2500 out of bounds for length 2500", thrown);
    zero[0] = 1;
    assertThrows(ArithmeticException.class, () -> place.loops().reduce(2500, 0, term, operator));
  }

  @Everywhere
  void floatSumsHaveTheSameBitsEachTime(Place place) {
    float[] values = new float[place.name().equals("C++") ? 5000 : LARGE];
    SplittableRandom random = new SplittableRandom(4);
    double exact = 0;
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat();
      exact += values[i];
    }
    FloatArray x = place.device().copyOf(values);
    float[] sums = new float[3];
    for (int i = 0; i < sums.length; i++) {
      sums[i] = place.loops().reduce(x.length(), 0f, x::get, Float::sum);
    }
    assertEquals(exact, sums[0], exact * 1e-5);
    assertArrayEquals(new float[] {sums[0], sums[0], sums[0]}, sums);
  }

  @Everywhere
  void methodReferencesWiden(Place place) {
    assertEquals(10, place.loops().reduce(101, -1.0, Math::sqrt, Math::max));
  }

  private static int[] lengths(Place place) {
    return place.name().equals("C++")
        ? LENGTHS
        : IntStream.concat(Arrays.stream(LENGTHS), IntStream.of(300_001, LARGE)).toArray();
  }
}

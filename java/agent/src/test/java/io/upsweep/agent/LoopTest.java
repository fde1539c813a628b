package io.upsweep.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.Array;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class LoopTest {
  private static final int LENGTH = 1001;

  @Test
  void setsEachElementOfItsRangeOnceAndNoOther() {
    for (int[] range : new int[][] {{0, LENGTH}, {0, 1}, {1, LENGTH}, {7, 500}}) {
      int[] ints = new int[LENGTH];
      long[] longs = new long[LENGTH];
      double[] doubles = new double[LENGTH];
      check(LoopCall.SET_INTS, (IntUnaryOperator) i -> ints[i] + i + 1, ints, range);
      check(LoopCall.SET_LONGS, (IntToLongFunction) i -> longs[i] + i + 1, longs, range);
      check(LoopCall.SET_DOUBLES, (IntToDoubleFunction) i -> doubles[i] + i + 1, doubles, range);
    }
  }

  @Test
  void partOfASetAllThrowsWhatItsFunctionDoes() {
    IntUnaryOperator function = i -> 1 / (i - 400);
    Loop loop = new Loop(LoopCall.SET_INTS, function, new Object[0], new int[LENGTH], 7, 500);
    assertThrows(ArithmeticException.class, loop::runOnJdk);
  }

  private static void check(LoopCall call, Object function, Object array, int[] range) {
    new Loop(call, function, new Object[0], array, range[0], range[1]).runOnJdk();
    for (int i = 0; i < LENGTH; i++) {
      assertEquals(i >= range[0] && i < range[1] ? i + 1 : 0, Array.getDouble(array, i));
    }
  }
}

package io.upsweep.agent;

import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * One call of a parallel loop, or a part of it.
 *
 * @param call what is done with the function
 * @param function the program's lambda
 * @param captured the values that the lambda was made with
 * @param target the array to set, or null
 * @param from the first index
 * @param to the index after the last
 */
public record Loop(
    LoopCall call, Object function, Object[] captured, Object target, int from, int to) {
  /** Returns the number of iterations. */
  public long count() {
    return (long) to - from;
  }

  /** Returns the same loop over other indices. */
  public Loop over(int first, int end) {
    return new Loop(call, function, captured, target, first, end);
  }

  /** Runs it as the program's own call would, and returns its sum, or 0. */
  public long runOnJdk() {
    IntStream indices = IntStream.range(from, to).parallel();
    return switch (call) {
      case SUM_INTS -> indices.map((IntUnaryOperator) function).sum();
      case SUM_INTS_AS_LONGS -> indices.map((IntUnaryOperator) function).asLongStream().sum();
      case SUM_LONGS -> indices.mapToLong((IntToLongFunction) function).sum();
      case FOR_EACH -> {
        indices.forEach((IntConsumer) function);
        yield 0;
      }
      default -> {
        SetRange.run(this);
        yield 0;
      }
    };
  }
}

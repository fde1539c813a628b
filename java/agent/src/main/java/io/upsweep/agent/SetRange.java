package io.upsweep.agent;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * {@code Arrays.parallelSetAll} for a range. It uses no stream, since a second kind of function in
 * the streams' inner loop would keep the JIT from vectorising the program's own calls.
 */
@SuppressWarnings("serial")
final class SetRange extends RecursiveAction {
  /** As streams divide their work. */
  private static final int PARTS_PER_THREAD = 4;

  private final Loop loop;
  private final long longestPart;

  private SetRange(Loop loop, long longestPart) {
    this.loop = loop;
    this.longestPart = longestPart;
  }

  static void run(Loop loop) {
    if (loop.count() < Array.getLength(loop.target())) {
      int threads =
          inForkJoinPool() ? getPool().getParallelism() : ForkJoinPool.getCommonPoolParallelism();
      new SetRange(loop, Math.max(loop.count() / (PARTS_PER_THREAD * threads), 1)).invoke();
    } else if (loop.target() instanceof int[] ints) {
      Arrays.parallelSetAll(ints, (IntUnaryOperator) loop.function());
    } else if (loop.target() instanceof long[] longs) {
      Arrays.parallelSetAll(longs, (IntToLongFunction) loop.function());
    } else {
      Arrays.parallelSetAll((double[]) loop.target(), (IntToDoubleFunction) loop.function());
    }
  }

  @Override
  protected void compute() {
    int from = loop.from();
    int to = loop.to();
    if (loop.count() > longestPart) {
      int middle = (from + to) >>> 1;
      invokeAll(
          new SetRange(loop.over(from, middle), longestPart),
          new SetRange(loop.over(middle, to), longestPart));
    } else if (loop.target() instanceof int[] ints
        && loop.function() instanceof IntUnaryOperator f) {
      for (int i = from; i < to; i++) {
        ints[i] = f.applyAsInt(i);
      }
    } else if (loop.target() instanceof long[] longs
        && loop.function() instanceof IntToLongFunction f) {
      for (int i = from; i < to; i++) {
        longs[i] = f.applyAsLong(i);
      }
    } else if (loop.target() instanceof double[] doubles
        && loop.function() instanceof IntToDoubleFunction f) {
      for (int i = from; i < to; i++) {
        doubles[i] = f.applyAsDouble(i);
      }
    }
  }
}

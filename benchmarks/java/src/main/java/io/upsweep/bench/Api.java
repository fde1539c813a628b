package io.upsweep.bench;

import java.util.function.Supplier;

/**
 * A Java API to the primitives on device arrays. Each method uploads and plans, but does not run.
 */
interface Api extends AutoCloseable {
  /**
   * A call that is ready to be made.
   *
   * @param reset restores the input of a call that works in place
   * @param run enqueues the work
   * @param result downloads the output
   */
  record Prepared(Runnable reset, Runnable run, Supplier<Object> result) {
    Prepared(Runnable run, Supplier<Object> result) {
      this(() -> {}, run, result);
    }
  }

  /** The scans are inclusive sums. */
  Prepared scan(int[] input);

  Prepared scanByFlags(int[] input, int[] flags);

  Prepared scanRows(int[] input, int rowLength);

  Prepared compact(int[] input, int[] flags);

  Prepared sum(int[] input);

  Prepared sort(int[] keys);

  /** Sorts by the low bits, as unsigned numbers. */
  Prepared sort(int[] keys, int keyBits);

  /** The first half of the array has the keys, and the second their values. */
  Prepared sortPairs(int[] pairs);

  Prepared multiply(Sparsity shape, float[] values, float[] x);

  Prepared multiply(Sparsity shape, int[] values, int[] x);

  Prepared random(int seed, int length);

  void synchronize();

  /** Frees all that was prepared. */
  @Override
  void close();
}

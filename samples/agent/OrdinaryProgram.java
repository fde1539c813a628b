import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Knows nothing of Upsweep. compare.sh runs it with and without the agent. */
public class OrdinaryProgram {
  private static final int ROUNDS = 6;

  public static void main(String[] args) {
    int n = 1 << (args.length > 0 ? Integer.parseInt(args[0]) : 24);
    int[] random = new SplittableRandom(1).ints(n).toArray();
    int[] work = new int[n];
    Runnable restore = () -> System.arraycopy(random, 0, work, 0, n);

    time("sort", restore, () -> Arrays.sort(work), () -> Arrays.hashCode(work));
    time("parallelSort", restore, () -> Arrays.parallelSort(work), () -> Arrays.hashCode(work));
    time(
        "parallelPrefix",
        restore,
        () -> Arrays.parallelPrefix(work, Integer::sum),
        () -> Arrays.hashCode(work));
    time(
        "Collatz loop",
        () -> {},
        () -> IntStream.range(0, n / 2).parallel().forEach(i -> work[i] = collatzSteps(i + 1)),
        () -> Arrays.hashCode(work));
  }

  private static int collatzSteps(long start) {
    int steps = 0;
    for (long value = start; value != 1; steps++) {
      value = (value & 1) == 0 ? value >> 1 : 3 * value + 1;
    }
    return steps;
  }

  private static void time(String name, Runnable before, Runnable call, LongSupplier checksum) {
    double[] millis = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      before.run();
      long start = System.nanoTime();
      call.run();
      millis[round] = (System.nanoTime() - start) / 1e6;
    }
    System.out.printf(
        "  %-15s first %8.1f ms, last %8.1f ms, checksum %d%n",
        name, millis[0], millis[ROUNDS - 1], checksum.getAsLong());
  }
}

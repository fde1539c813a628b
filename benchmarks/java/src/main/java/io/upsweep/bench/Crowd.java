package io.upsweep.bench;

import io.upsweep.Upsweep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Many threads call one-liners at once, beside one thread that makes the same calls. */
final class Crowd {
  static final int CALLERS = 200;
  static final int LONGEST = 1 << 21;
  private static final int[] CALL_LENGTHS = {100, 10_000, 1 << 17, LONGEST};

  private Crowd() {}

  static Row ofPlatformThreads(String id) throws Exception {
    return measure(id, Executors.newFixedThreadPool(CALLERS));
  }

  static Row ofVirtualThreads(String id) throws Exception {
    return measure(
        id,
        (ExecutorService)
            Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
  }

  private static Row measure(String id, ExecutorService threads) throws Exception {
    int kinds = CALL_LENGTHS.length;
    int[][] inputs = new int[kinds][];
    Arrays.setAll(inputs, kind -> Element.INT.generate(Input.UNIFORM, CALL_LENGTHS[kind]));
    int[][] expected = new int[kinds][];
    Arrays.setAll(expected, kind -> Arrays.stream(inputs[kind]).parallel().sorted().toArray());
    int[][] arrays = new int[CALLERS * kinds][];
    Arrays.setAll(arrays, call -> new int[CALL_LENGTHS[call % kinds]]);
    double[] micros = new double[arrays.length];
    List<Callable<Object>> callers = new ArrayList<>();
    for (int caller = 0; caller < CALLERS; caller++) {
      int own = caller;
      callers.add(
          () -> {
            for (int turn = 0; turn < kinds; turn++) {
              int call = own * kinds + (own + turn) % kinds;
              long start = System.nanoTime();
              Upsweep.sort(arrays[call]);
              micros[call] = (System.nanoTime() - start) / 1e3;
            }
            return null;
          });
    }
    double[] totals = new double[3]; // A rehearsal, one thread, and many.
    for (int run = 0; run < totals.length; run++) {
      IntStream.range(0, arrays.length)
          .parallel()
          .forEach(call -> Element.INT.copy(inputs[call % kinds], arrays[call]));
      long start = System.nanoTime();
      if (run == 1) {
        for (Callable<Object> caller : callers) {
          caller.call();
        }
      } else {
        for (Future<Object> done : threads.invokeAll(callers)) {
          done.get();
        }
      }
      totals[run] = (System.nanoTime() - start) / 1e3;
      ServiceCases.require(
          IntStream.range(0, arrays.length)
              .parallel()
              .allMatch(i -> Arrays.equals(arrays[i], expected[i % kinds])));
    }
    threads.shutdown();
    Arrays.sort(micros);
    String note =
        Table.format("99%% of calls within %.1f ms", micros[micros.length * 99 / 100] / 1e3);
    return new Row(id, totals[1], totals[2], 0, "one thread", note);
  }
}

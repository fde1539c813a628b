package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.BadIndexException;
import io.upsweep.ByteArray;
import io.upsweep.Counters;
import io.upsweep.Device;
import io.upsweep.DoubleArray;
import io.upsweep.FloatArray;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import io.upsweep.Scope;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The public calls on real devices: every overload, what is copied, and misuse. */
class ParallelTest {
  @OnEveryDevice
  void ints(Device device) {
    IntArray x = device.copyOf(new int[] {3, -1, 4, -1, 5});
    IntArray y = device.ints(5);
    Parallel.map(x, x, v -> v * 2);
    assertEquals(3, Parallel.select(x, y, v -> v > 0));
    assertArrayEquals(new int[] {6, 8, 10, 0, 0}, y.toArray());
    Parallel.inclusiveScan(x, y, Math::max);
    assertArrayEquals(new int[] {6, 6, 8, 8, 10}, y.toArray());
    Parallel.exclusiveScan(x, y, -9, Integer::sum);
    assertArrayEquals(new int[] {-9, -3, -5, 3, 1}, y.toArray());
    assertEquals(-80, Parallel.reduce(5, -100, i -> x.get(i), Integer::sum));
    assertEquals(-2, Parallel.reduce(x.length(), 0, x::get, Math::min));
  }

  @OnEveryDevice
  void longs(Device device) {
    LongArray x = device.copyOf(new long[] {3, -1, 4});
    LongArray y = device.longs(3);
    Parallel.map(x, y, v -> v << 40);
    assertEquals(1, Parallel.select(y, x, v -> v < 0));
    Parallel.inclusiveScan(x, y, Long::sum);
    Parallel.exclusiveScan(y, y, 1, (a, b) -> a ^ b);
    assertArrayEquals(
        new long[] {1, -(1L << 40) ^ 1, -(1L << 40) ^ 1 ^ -(1L << 40) - 1}, y.toArray());
    assertEquals(3L << 40, Parallel.on(device).reduce(3, 0L, i -> (long) i << 40, Long::sum));
    assertEquals(4, Parallel.reduce(x.length(), 0L, x::get, Math::max));
  }

  @OnEveryDevice
  void floats(Device device) {
    FloatArray x = device.copyOf(new float[] {-1, Float.NaN, 4});
    FloatArray y = device.floats(3);
    Parallel.map(x, x, Math::abs);
    assertEquals(2, Parallel.select(x, y, Float::isFinite));
    Parallel.inclusiveScan(y, y, Float::sum);
    Parallel.exclusiveScan(y, y, -0.5f, (a, b) -> a * b);
    assertArrayEquals(new float[] {-0.5f, -0.5f, -2.5f}, y.toArray());
    assertEquals(-3.5f, Parallel.reduce(3, 0f, i -> y.get(i), Float::sum));
    assertEquals(Float.NaN, Parallel.reduce(x.length(), 0f, x::get, Math::max));
  }

  @OnEveryDevice
  void doubles(Device device) {
    DoubleArray x = device.copyOf(new double[] {1, 16, 4});
    DoubleArray y = device.doubles(3);
    Parallel.map(x, x, Math::sqrt);
    double limit = x.get(0);
    assertEquals(2, Parallel.select(x, y, v -> v > limit));
    Parallel.inclusiveScan(y, y, (a, b) -> Math.max(a, b) + 0 * limit);
    Parallel.exclusiveScan(y, y, 0.5, Double::sum);
    assertArrayEquals(new double[] {0.5, 4.5, 8.5}, y.toArray());
    assertEquals(8, Parallel.reduce(3, 1.0, i -> x.get(i), (a, b) -> a * b));
    assertEquals(7, Parallel.reduce(x.length(), 0.0, x::get, Double::sum));
  }

  @OnEveryDevice
  void onlyTheRangeOfWhatIsReadGoesAndOfWhatIsWrittenReturns(Device device) {
    int[] in = IntStream.range(0, 100_000).toArray();
    int[] out = new int[in.length];
    Parallel.on(device).forEach(20_000, 30_000, i -> out[i] = in[i] + in.length);
    assertArrayEquals(IntStream.of(in).map(i -> i / 10_000 == 2 ? i + 100_000 : 0).toArray(), out);
    Counters counters = device.counters();
    long bytes = device.isGpu() ? 40_000 : 0;
    assertEquals(bytes, counters.bytesUploaded(), 16);
    assertEquals(bytes, counters.bytesDownloaded(), 16);
  }

  @OnEveryDevice
  void threadsThatWriteOtherElementsOfOneHeapArrayLoseNothing(Device device) {
    int[] shared = new int[5_000_001];
    CompletableFuture<?>[] writers = new CompletableFuture<?>[3];
    for (int thread = 0; thread < writers.length; thread++) {
      int lane = thread;
      Loops loops = Parallel.on(device.fork());
      writers[thread] =
          CompletableFuture.runAsync(
              () -> loops.forEach(shared.length / 3, i -> shared[3 * i + lane] += lane + 1),
              task -> new Thread(task).start());
    }
    CompletableFuture.allOf(writers).join();
    assertArrayEquals(IntStream.range(0, shared.length).map(i -> i % 3 + 1).toArray(), shared);
  }

  @OnEveryDevice
  void loopsOutliveScopesAndLeakNothing(Device device) {
    long[] live = new long[3];
    for (int round = 0; round < live.length; round++) {
      Scope scope = device.scope();
      try (scope) {
        int[] heap = {1, 2};
        IntArray x = device.ints(2);
        Parallel.forEach(2, i -> x.set(i, heap[i]++));
        assertArrayEquals(new int[] {1, 2}, x.toArray());
      }
      live[round] = device.counters().bytesLive();
    }
    assertEquals(live[0], live[2]);
  }

  @OnEveryDevice
  void aForkReadsItsParentsArrays(Device device) {
    IntArray shared = device.copyOf(new int[] {5, 6});
    IntArray own = device.fork().ints(2);
    Explanation how =
        Parallel.explain(
            () ->
                Parallel.forEach(
                    2,
                    i -> {
                      int value = shared.get(i);
                      own.set(i, value);
                    }));
    assertEquals(device.isGpu(), how.ranOnGpu(), how.toString());
    assertArrayEquals(new int[] {5, 6}, own.toArray());
  }

  @OnEveryDevice
  void indicesBeyondInt(Device device) {
    long edge = 1L << 31;
    ByteArray x = device.bytes(edge + 3);
    Parallel.forEach(edge - 2, x.length(), i -> x.set(i, (byte) (i - edge + 3)));
    assertArrayEquals(new byte[] {0, 1, 2, 3, 4, 5}, x.slice(edge - 3, edge + 3).toArray());
    assertThrows(
        IndexOutOfBoundsException.class,
        () -> Parallel.forEach(1, i -> x.set(i + Integer.MIN_VALUE, (byte) 9)));
  }

  @OnEveryDevice
  void misuse(Device device) {
    IntArray x = device.ints(10);
    Lambda.IntBody body = i -> x.set(i, 1);
    assertRefused(IllegalArgumentException.class, "count", () -> Parallel.forEach(-1, body));
    assertRefused(IllegalArgumentException.class, "from", () -> Parallel.forEach(3, 2, body));
    assertRefused(
        IllegalArgumentException.class, "from", () -> Parallel.forEach(Long.MIN_VALUE, 1, body));
    assertRefused(
        IllegalArgumentException.class, "columns", () -> Parallel.forEach(1, -1, (r, c) -> {}));
    assertRefused(
        NullPointerException.class, "body", () -> Parallel.forEach(1, (Lambda.IntBody) null));
    assertRefused(
        IllegalArgumentException.class, "output", () -> Parallel.map(x, x.slice(0, 9), v -> v));
    assertRefused(
        IllegalArgumentException.class,
        "output",
        () -> Parallel.inclusiveScan(x.slice(1, 10), x.slice(0, 9), Math::max));
    assertRefused(IllegalArgumentException.class, "call", () -> Parallel.explain(() -> {}));
    assertArrayEquals(new int[10], x.toArray());
    x.close();
    assertRefused(IllegalStateException.class, "array", () -> Parallel.forEach(10, body));
    device.close();
    assertRefused(
        IllegalStateException.class, "device", () -> Parallel.on(device).forEach(1, i -> {}));
  }

  @Test
  void withoutADeviceItChoosesOne() {
    float[] squares = new float[1000];
    Parallel.forEach(squares.length, i -> squares[i] = i * i);
    assertEquals(999 * 999, squares[999]);
    long[] cells = new long[6];
    Parallel.forEach(2, 3, (row, column) -> cells[row * 3 + column] = row * 10 + column);
    assertEquals("[0, 1, 2, 10, 11, 12]", Arrays.toString(cells));
    assertEquals(7, Parallel.reduce(0, 7, i -> 1 / i, Integer::sum));
  }

  private static void assertRefused(
      Class<? extends Throwable> kind, String argument, Runnable call) {
    String message = assertThrows(kind, call::run).getMessage();
    assertTrue(message.startsWith(argument), message);
  }

  @OnEveryDevice
  void loopsCannotBeRecorded(Device device) {
    IntArray x = device.ints(1);
    List<Runnable> loops =
        List.of(
            () -> Parallel.on(device).forEach(1, i -> x.set(i, 1)),
            () -> Parallel.map(x, x, v -> 1),
            () -> Parallel.exclusiveScan(x, x, 1, Integer::sum));
    for (Runnable loop : loops) {
      assertThrows(IllegalStateException.class, () -> device.record(loop));
      assertEquals(0, x.get(0));
    }
  }

  @OnEveryDevice
  void eachCallRunsOnceAndHasItsOwnResult(Device device) {
    IntArray x = device.ints(3000);
    for (int call = 1; call <= 500; call++) {
      Parallel.forEach(3000, i -> x.set(i, x.get(i) + 1));
      assertEquals(3001 * call, Parallel.reduce(3000, call, i -> x.get(i), Integer::sum));
    }
  }

  @OnEveryDevice
  void aLoopReportsAnEarlierCallsBadIndex(Device device) {
    IntArray x = device.ints(1);
    IntArray out = device.ints(1);
    IntArray indices = device.copyOf(new int[] {5});
    Runnable loop = () -> Parallel.forEach(1, i -> x.set(i, x.get(i) + 1));
    loop.run();
    assertThrows(
        BadIndexException.class,
        () -> {
          out.assign(x.at(indices));
          loop.run();
        });
    x.set(0, 7);
    loop.run();
    assertEquals(8, x.get(0));
  }
}

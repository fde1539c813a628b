package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.Counters;
import io.upsweep.Device;
import io.upsweep.IntArray;
import io.upsweep.ShortArray;
import io.upsweep.internal.Preference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;

/** What stays on the CPU, why, and how it reaches device arrays from there. */
class FallBackTest {
  private static final Loops AUTO = new Loops(new Router(null, Preference.AUTO));

  private static final class Node {
    private Node next = this;
    private int value;
    private volatile int shared;
  }

  private static final class Table {
    static final double[] ROOTS = new double[1 << 12];

    static {
      Parallel.forEach(ROOTS.length, i -> ROOTS[i] = root(i, 2000));
    }
  }

  @Test
  @Timeout(value = 60, threadMode = ThreadMode.SEPARATE_THREAD)
  void aLoopInAClassInitializerDoesNotDeadlock() {
    assertEquals(63, Table.ROOTS[63 * 63]);
  }

  @Test
  void explainsWithTheReasonAndTheLine() {
    int[] out = new int[1];
    List<Integer> list = List.of(5);
    int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
    Lambda.IntBody body = i -> out[i] = list.get(i);
    Explanation why = Parallel.explain(() -> AUTO.forEach(1, body));
    assertEquals(5, out[0]);
    assertFalse(why.ranOnGpu());
    assertEquals("the lambda calls List.get, which is abstract or an interface's", why.reason());
    assertEquals(line, why.where().orElseThrow().getLineNumber());
    assertTrue(why.toString().endsWith("(FallBackTest.java:" + line + ")"), why.toString());

    Loops demanding = new Loops(new Router(null, Preference.CUDA));
    Throwable refusal =
        assertThrows(UnsupportedOperationException.class, () -> demanding.forEach(1, body));
    assertTrue(refusal.getMessage().contains(why.reason()));
  }

  @Test
  void everyKindOfRefusalStillRuns() {
    int[][][] cube = {{{7}}};
    Node node = new Node();
    Map<String, Lambda.IntToInt> terms =
        Map.of(
            "makes an array", i -> new int[7].length,
            "array of objects", i -> cube[i][0][0],
            "recursively", i -> factorial(3 + i) + 1,
            "assigns the field value", i -> node.value = 7,
            "volatile field shared", i -> node.shared + 7,
            "chain of objects", i -> walk(node),
            "try or synchronized", i -> guarded(i),
            "makes a new Node", i -> new Node().value + 7,
            "java.lang.Math.random", i -> 7 + (int) Math.random(),
            "uses a string", i -> "seventh".length());
    terms.forEach(
        (reason, term) -> {
          Explanation why =
              Parallel.explain(() -> assertEquals(7, AUTO.reduce(1, 0, term, Integer::sum)));
          assertTrue(why.reason().contains(reason), why.toString());
          assertEquals("FallBackTest.java", why.where().orElseThrow().getFileName());
        });
  }

  @Test
  void onlyLoopsThatPayForTheirCopiesLeaveTheCpu() {
    double[] x = new double[1 << 20];
    Explanation cheap = Parallel.explain(() -> AUTO.forEach(x.length, i -> x[i] = x[i] * 2 + 1));
    assertFalse(cheap.ranOnGpu());
    assertTrue(cheap.cudaSource().isPresent());

    Explanation heavy =
        Parallel.explain(() -> AUTO.forEach(1 << 14, i -> x[i] = root(x[i] * 4, 2000)));
    assertEquals(2, x[0]);
    try (Device best = Device.best()) {
      assertEquals(best.isGpu(), heavy.ranOnGpu(), heavy.toString());
    }
  }

  @OnEveryDevice
  void nullThrowsOnlyWhereJavaWould(Device device) {
    int[] out = new int[4];
    int[] none = null;
    Lambda.IntBody body = i -> out[i] = i < 3 ? 1 : none[i];
    Parallel.on(device).forEach(3, body);
    assertArrayEquals(new int[] {1, 1, 1, 0}, out);
    assertThrows(NullPointerException.class, () -> Parallel.on(device).forEach(4, body));
  }

  @OnEveryDevice
  void rowsThatAreNullOrSharedKeepJavasMeaning(Device device) {
    int[] row = {1, 2};
    int[][] rows = {row, row};
    Lambda.IntBody body =
        i -> {
          rows[0][i] += 10;
          rows[1][i] *= 2;
        };
    Parallel.on(device).forEach(2, body);
    assertArrayEquals(new int[] {22, 24}, row);
    rows[1] = null;
    assertThrows(NullPointerException.class, () -> Parallel.on(device).forEach(1, body));

    int[][] one = {row};
    Parallel.on(device)
        .forEach(
            2,
            i -> {
              row[i] = i;
              row[i] += one[0][i] + 1;
            });
    assertArrayEquals(new int[] {1, 3}, row);
  }

  @OnEveryDevice
  void deviceArraysAreMirroredOnce(Device device) {
    int length = 2_500_000; // More than two pages.
    IntArray x = device.copyOf(IntStream.range(0, length).toArray());
    List<IntArray> hidden = List.of(x, x.slice(1, length));
    Counters before = device.counters();
    AUTO.forEach(1, length, i -> hidden.get(1).set(i - 1, hidden.get(0).get(i) * 3));
    long moved = device.counters().bytesDownloaded() - before.bytesDownloaded();
    assertTrue(device.isGpu() ? moved < 6L * length : moved == 0, moved + " bytes");
    assertArrayEquals(IntStream.range(0, length).map(i -> 3 * i).toArray(), x.toArray());
  }

  @OnEveryDevice
  void aMirrorKeepsWhatOthersWriteMeanwhileAndWhatRanBeforeAFault(Device device) {
    ShortArray x = device.shorts(3);
    Lambda.IntBody body =
        i -> {
          x.set(i, (short) -2);
          CompletableFuture.runAsync(() -> x.set(2, (short) 9), task -> new Thread(task).start())
              .join();
          x.get(3);
        };
    assertThrows(IndexOutOfBoundsException.class, () -> AUTO.forEach(1, body));
    assertArrayEquals(new short[] {-2, 0, 9}, x.toArray());
  }

  @OnEveryDevice
  void anInnerLoopSeesTheOuterOnesMirror(Device device) {
    IntArray x = device.ints(40 * 50);
    AUTO.forEach(
        40,
        row -> {
          x.set(row * 50, row);
          Parallel.forEach(1, 50, column -> x.set(row * 50 + column, x.get(row * 50) + column));
        });
    assertArrayEquals(IntStream.range(0, 2000).map(i -> i / 50 + i % 50).toArray(), x.toArray());
  }

  @Test
  void anArrayClosedDuringALoopIsFreedAfterIt() {
    try (Device cpu = Device.cpu()) {
      IntArray x = cpu.ints(1 << 22);
      Parallel.on(cpu)
          .forEach(
              1,
              i -> {
                x.set(0, 1);
                x.close();
                x.set(1 << 21, 2);
                assertEquals(2, x.get(1 << 21));
              });
      assertEquals(0, cpu.counters().bytesLive());
    }
  }

  private static double root(double x, int steps) {
    double guess = 1;
    for (int k = 0; k < steps; k++) {
      guess = (guess + x / guess) / 2;
    }
    return guess;
  }

  private static int factorial(int n) {
    return n <= 1 ? 1 : n * factorial(n - 1);
  }

  private static int walk(Node start) {
    int steps = 0;
    for (Node node = start; steps < 7; node = node.next) {
      steps++;
    }
    return steps;
  }

  private static int guarded(int zero) {
    try {
      return 1 / zero;
    } catch (ArithmeticException expected) {
      return 7;
    }
  }
}

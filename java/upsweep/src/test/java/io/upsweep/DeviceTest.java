package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.inParallel;
import static io.upsweep.Fixtures.randomBits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.internal.Preference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("try") // A scope is used by being open.
class DeviceTest {
  @Test
  void runsTheExampleOfTheDocs(@TempDir Path folder) throws IOException {
    Path path =
        Files.writeString(
            folder.resolve("a.mtx"),
            "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 3 2\n2 1 -1\n");
    float[] floats = {1, 2, 3, 4};
    double[] doubles = {5, 6, 7};

    try (Device device = Device.best()) {
      FloatArray x = device.copyOf(floats);
      ScanPlan scan = device.plan(Scan.of(Type.FLOAT, Op.SUM).exclusive(), x.length());
      scan.run(x, x);
      x.copyTo(floats);
      assertArrayEquals(new float[] {0, 1, 3, 6}, floats);

      SparseMatrix a = device.readMatrixMarket(path, Type.DOUBLE);
      try (Scope scope = device.scope()) {
        DoubleArray y = device.doubles(a.rows());
        a.multiply(device.copyOf(doubles), y);
        assertArrayEquals(new double[] {14, -5}, y.toArray());
      }
    }
  }

  @Test
  void opensWhatWasAskedFor() {
    try (Device cpu = Device.cpu();
        Device best = Device.best()) {
      assertFalse(cpu.isGpu());
      assertTrue(cpu.name().startsWith("CPU"), cpu.name());
      assertTrue(Preference.get() != Preference.CUDA || best.isGpu());
      assertTrue(Preference.get() != Preference.CPU || !best.isGpu());
    }
    assertFails(DeviceUnavailableException.class, "GPU 99", () -> Device.cuda(99));
    assertFails(IllegalArgumentException.class, "ordinal", () -> Device.cuda(-1));
    assertFails(IllegalArgumentException.class, "threads", () -> Device.setMaxThreads(0));
  }

  @OnEveryDevice
  void countsWhereTheWorkRan(Device device) {
    int length = 100_000;
    IntArray data = device.copyOf((int[]) randomBits(int.class, length));
    assertEquals(new Counters(4L * length, 1, 4L * length, 0, 0), device.counters());

    IntArray result = device.ints(length);
    SparseMatrix matrix = device.csr(1, length, new int[] {0, 1}, new int[] {7}, new int[] {2});
    ScanPlan scan = device.plan(Scan.of(Type.INT, Op.SUM), length);
    SortPlan sort = device.plan(Sort.of(Type.INT), length);
    List<Runnable> calls =
        List.of(
            () -> scan.run(data, result),
            () -> sort.run(data, result),
            () -> matrix.multiply(data, result.slice(0, 1)));
    for (Runnable call : calls) {
      Counters before = device.counters();
      call.run();
      device.synchronize();
      Counters after = device.counters();
      assertEquals(device.isGpu(), after.launches() > before.launches());
      assertEquals(before.bytesUploaded(), after.bytesUploaded());
      assertEquals(before.bytesDownloaded(), after.bytesDownloaded());
    }

    long downloaded = device.counters().bytesDownloaded();
    result.toArray();
    assertEquals(downloaded + 4L * length, device.counters().bytesDownloaded());
  }

  @OnEveryDevice
  void closingFreesAllThatItMade(Device device) {
    IntArray array = device.ints(100_000);
    SortPlan plan = device.plan(Sort.of(Type.INT), array.length());
    SparseMatrix matrix = device.csr(1, 1, new int[] {0, 1}, new int[] {0}, new int[] {2});
    Device fork = device.fork();
    Scope scope = device.scope();
    IntArray forks = fork.ints(1);
    device.sort(array);
    matrix.multiply(array.slice(0, 1), forks);

    device.close();
    assertEquals(0, device.counters().bytesLive());
    assertEquals(0, fork.counters().bytesLive());
    assertTrue(array.isClosed() && forks.isClosed() && fork.isClosed());
    List<Runnable> calls =
        List.of(
            array::toArray,
            () -> plan.run(array),
            () -> matrix.multiply(array, forks),
            () -> device.ints(1),
            () -> device.sort(array),
            device::fork,
            device::scope,
            device::synchronize,
            device::trim);
    for (Runnable call : calls) {
      assertFails(IllegalStateException.class, "device: is closed", call::run);
    }
    List.<Runnable>of(
            array::close, plan::close, matrix::close, scope::close, fork::close, device::close)
        .forEach(Runnable::run);
  }

  @OnEveryDevice
  void aScopeFreesWhatItsThreadMadeInside(Device device) throws Exception {
    IntArray before = device.ints(10);
    IntArray[] others = new IntArray[1];
    Scope outer = device.scope();
    IntArray inOuter = device.ints(10);
    IntArray slice = before.slice(0, 1);
    Scope inner = device.scope();
    SortPlan plan = device.plan(Sort.of(Type.INT), 100_000);
    inParallel(1, thread -> others[0] = device.ints(10));

    inner.close();
    assertFails(IllegalStateException.class, "plan: is closed", () -> plan.run(before));
    assertFalse(inOuter.isClosed());
    IntArray afterInner = device.ints(10);

    outer.close();
    assertTrue(inOuter.isClosed() && afterInner.isClosed());
    assertFalse(before.isClosed() || slice.isClosed() || others[0].isClosed());
    assertEquals(80, device.counters().bytesLive());
  }

  @OnEveryDevice
  void scopesMayCloseInAnyOrderOnAnyThread(Device device) throws Exception {
    Scope outer = device.scope();
    Scope inner = device.scope();
    IntArray inside = device.ints(1);
    inParallel(1, thread -> outer.close());
    assertTrue(inside.isClosed());

    IntArray after = device.ints(1);
    inner.close();
    outer.close();
    assertFalse(after.isClosed());
  }

  @OnEveryDevice
  void aForkReadsButDoesNotWriteItsParentsArrays(Device device) {
    IntArray parents = device.copyOf(new int[] {1, 2, 3});
    Device fork = device.fork().fork();
    IntArray forks = fork.ints(3);
    assertEquals(device.isGpu(), fork.isGpu());

    fork.inclusiveScan(parents, forks, Op.SUM);
    parents.copyFrom(new int[3]);
    assertArrayEquals(new int[] {1, 3, 6}, forks.toArray());

    assertFails(
        IllegalArgumentException.class,
        "output: a fork may read",
        () -> fork.inclusiveScan(forks, parents, Op.SUM));
    assertFails(
        IllegalArgumentException.class,
        "input: belongs to another device",
        () -> device.inclusiveScan(forks, parents, Op.SUM));
    assertFails(
        IllegalArgumentException.class,
        "source: belongs to another device",
        () -> device.fork().ints(3).copyFrom(forks));
  }

  @OnEveryDevice
  void cachedPlansOutliveScopesAndAreReused(Device device) {
    IntArray keys = device.copyOf((int[]) randomBits(int.class, 100_000));
    try (Scope scope = device.scope()) {
      device.sort(keys);
    }
    long allocations = device.counters().allocations();
    device.sort(keys);
    assertEquals(allocations, device.counters().allocations());

    device.trim();
    assertEquals(400_000, device.counters().bytesLive());
  }

  @OnEveryDevice
  void theCacheHoldsABoundedNumberOfPlans(Device device) {
    LongArray keys = device.longs(5000);
    for (int bits = 1; bits <= 64; bits++) {
      device.cached(Sort.of(Type.LONG).keyBits(bits)).run(keys);
    }
    try (Call call = device.call()) {
      assertTrue(call.plans.size() > 1 && call.plans.size() <= PlanCache.MAX_PLANS);
      assertEquals(device.counters().bytesLive() - 40_000, call.plans.bytes());
    }
  }

  @Tag("large")
  @OnEveryDevice
  void theCacheHoldsABoundedNumberOfBytes(Device device) {
    LongArray keys = device.longs(20_000_000);
    LongArray values = device.longs(20_000_000);
    long arrays = device.counters().bytesLive();
    for (long length : new long[] {10_000_000, 20_000_000}) {
      for (Sort sort :
          List.of(Sort.of(Type.LONG, Type.LONG), Sort.of(Type.LONG, Type.LONG).descending())) {
        LongArray k = keys.slice(0, length);
        LongArray v = values.slice(0, length);
        device.cached(sort).run(k, v, k, v);
        assertTrue(device.counters().bytesLive() - arrays <= PlanCache.MAX_BYTES);
      }
    }
  }

  @Test
  void configurationsAreValues() {
    assertEquals(Scan.of(Type.INT, Op.MAX), Scan.of(Type.INT, Op.MAX).exclusive().inclusive());
    assertEquals(Sort.of(Type.INT).hashCode(), Sort.of(Type.INT).keyBits(32).hashCode());
    assertNotEquals(Scan.of(Type.INT, Op.SUM), Reduce.of(Type.INT, Op.SUM));
    assertEquals(
        "Scan.of(INT, MIN).exclusive().unsigned()",
        Scan.of(Type.INT, Op.MIN).unsigned().exclusive().toString());
    assertFails(IllegalArgumentException.class, "unsigned", () -> Sort.of(Type.FLOAT).unsigned());
    assertFails(NullPointerException.class, "op", () -> Scan.of(Type.INT, null));
  }
}

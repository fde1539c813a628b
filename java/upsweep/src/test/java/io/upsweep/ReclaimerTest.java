package io.upsweep;

import static io.upsweep.Fixtures.inParallel;
import static io.upsweep.Jvm.assertHas;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is dropped unclosed is freed, and nothing that is still in use. */
class ReclaimerTest {
  private static final int LENGTH = 1 << 18;

  @TempDir Path folder;

  @OnEveryDevice
  void everythingThatIsDroppedIsFreed(Device device) {
    List<Function<Device, Object>> makers =
        List.of(
            on -> on.ints(LENGTH).slice(1, 2),
            on -> on.plan(Sort.of(Type.INT, Type.INT), LENGTH),
            on -> on.csr(1, 1, new int[] {0, 1}, new int[] {0}, new int[] {2}),
            on -> on.record(() -> on.ints(LENGTH).assign(1)),
            on -> on.fork().fork().ints(LENGTH),
            on -> DeviceGroup.weighted(List.of(on, on), 1, 1).partitioned(Type.INT, LENGTH),
            on -> withCachedPlan(on.fork()),
            on -> withCachedPlan(on.isGpu() ? Device.cuda() : Device.cpu()));
    Reclaimer.collect();
    long before = device.memoryUse().live();
    for (Function<Device, Object> maker : makers) {
      Object[] held = {maker.apply(device)};
      Reclaimer.collect();
      assertTrue(device.memoryUse().live() > before, held[0]::toString);
      held[0] = null;
      awaitCollection(() -> device.memoryUse().live() <= before);
    }
  }

  @OnEveryDevice
  void droppedHostMemoryIsUnmapped(Device device) throws IOException {
    Path file = folder.resolve("dropped" + device.isGpu());
    Object[] held = {MappedArray.create(file, Type.INT, LENGTH).slice(0, 1)};
    Reclaimer.collect();
    assertTrue(isMapped(file));
    held[0] = null;
    awaitCollection(() -> !isMapped(file));

    CountedMemory.Count pinned = device.pinned(Type.INT, LENGTH).memory.count;
    awaitCollection(pinned::isClosed);
  }

  @OnEveryDevice
  void whatIsStillReachedOutlivesItsMaker(Device device) {
    IntArray slice = device.fork().copyOf(new int[] {1, 2, 3}).slice(1, 3);
    Expr doubled = device.copyOf(new int[] {4, 5}).times(2);
    IntArray sums = device.ints(2);
    Recording recording = recordAdding(device.copyOf(new int[] {6, 7}), sums);
    IntBuffer buffer = device.fork().pinned(Type.INT, LENGTH).buffer().asIntBuffer().put(0, 8);
    Reclaimer.collect();
    Reclaimer.collect();

    assertArrayEquals(new int[] {2, 3}, slice.toArray());
    assertEquals(18, device.reduce(doubled, Op.SUM).intValue());
    recording.replay();
    assertArrayEquals(new int[] {12, 14}, sums.toArray());
    assertEquals(8, buffer.get(0));
  }

  @OnEveryDevice
  void aDeviceClosesThePinnedArraysOfForksThatWereDropped(Device device) {
    PinnedArray slice = device.fork().pinned(Type.INT, 2).slice(0, 1);
    Reclaimer.collect();
    device.close();
    assertTrue(slice.isClosed());
  }

  @OnEveryDevice
  void anAddressStaysValidUntilItsArrayIsClosed(Device device) {
    long address = device.copyOf(new int[] {1, 2, 3}).slice(1, 3).address();
    long pinned = device.pinned(Type.INT, LENGTH).address();
    Reclaimer.collect();
    device.copyOf(new int[] {7, 7, 7});

    HostArray host = HostArray.ofAddress(pinned, 2, Type.INT);
    device.wrap(address, 2, Type.INT).copyTo(host);
    assertArrayEquals(new int[] {2, 3}, ((IntArray) device.copyOf(host)).toArray());
  }

  /** Compiled code drops an argument as soon as the call has read its address. */
  @OnEveryDevice
  void aCallOutlastsTheLastReferenceToItsArguments(Device device) throws Exception {
    int[] ones = new int[LENGTH];
    Arrays.fill(ones, 1);
    AtomicInteger collections = new AtomicInteger();
    inParallel(
        3,
        thread -> {
          while (collections.get() < 20) {
            if (thread == 0) {
              System.gc();
              LockSupport.parkNanos(10_000_000);
              collections.incrementAndGet();
            } else {
              assertEquals(LENGTH, device.fork().reduce(device.copyOf(ones), Op.SUM));
            }
          }
        });
  }

  @OnEveryDevice
  void aFullDeviceTakesBackWhatWasDropped(Device device) {
    device.setMemoryBudget(device.memoryUse().live() + 10L * LENGTH);
    try {
      for (int i = 0; i < 10; i++) {
        assertEquals(0, device.ints(LENGTH).get(i));
      }
      IntArray held = device.ints(LENGTH);
      assertThrows(OutOfMemoryException.class, () -> device.ints(1L << 31));
      assertFalse(held.isClosed());
    } finally {
      device.resetMemoryBudget();
    }
  }

  @OnEveryDevice
  void scratchAndAGroupsMatrixTakeBackWhatWasDropped(Device device) {
    IntArray keys = device.ints(LENGTH);
    IntArray indices = device.ints(LENGTH);
    IntArray offsets = device.copyOf(new int[] {0, LENGTH});
    DeviceGroup group = DeviceGroup.weighted(List.of(device, device), 1, 1);
    HostArray zero = HostArray.of(new int[] {0});
    List<Runnable> calls =
        List.of(
            () -> device.sort(keys, indices),
            () -> device.cached(Sort.of(Type.INT)).runByOffsets(keys, offsets, keys),
            () -> device.topK(keys, indices.slice(0, 5000), indices.slice(5000, 10_000)),
            () -> device.argsort(keys, indices),
            () -> group.csr(1, 1, HostArray.of(new int[] {0, 1}), zero, zero).close());
    for (Runnable call : calls) {
      keys.assign(Expr.index().times(-1));
      device.trim();
      Reclaimer.collect();
      Object[] ballast = {device.bytes(128 << 20)};
      device.setMemoryBudget(device.memoryUse().live());
      ballast[0] = null;
      try {
        call.run();
      } finally {
        device.resetMemoryBudget();
      }
    }
    assertEquals(LENGTH - 1, indices.get(0));
  }

  @Test
  void droppedPinnedArraysDoNotFillTheHost() {
    assertHas(Jvm.run(PinnedLeaks.class, folder, Map.of(), "-Xmx32m"), "bounded: true");
  }

  @Test
  void aLeakIsTracedToWhereItWasMadeOnlyOnRequest() {
    String traced = Jvm.run(Leaks.class, folder, Map.of(), "-Xmx32m", "-Dupsweep.traceLeaks=true");
    assertHas(traced, "WARNING", "dropped unclosed", "Device.ints(", "Leaks.leak(ReclaimerTest");
    assertFalse(traced.contains("Leaks.tidy"), traced);
    assertEquals("", Jvm.run(Leaks.class, folder, Map.of(), "-Xmx32m"));
  }

  /** Drops far more than the heap could hold, while it makes almost no garbage on the heap. */
  @SuppressWarnings("try")
  static final class Leaks {
    public static void main(String[] args) {
      try (Device device = Device.cpu()) {
        tidy(device);
        for (int i = 0; i < 200; i++) {
          leak(device);
        }
        if (device.memoryUse().peak() > 2 * Runtime.getRuntime().maxMemory()) {
          throw new AssertionError(device.memoryUse());
        }
      }
    }

    private static void tidy(Device device) {
      device.ints(1).close();
      try (Scope scope = device.scope()) {
        device.ints(1);
        Reclaimer.collect();
      }
    }

    private static void leak(Device device) {
      device.ints(LENGTH);
    }
  }

  /** Drops ten times the heap's limit. */
  static final class PinnedLeaks {
    public static void main(String[] args) {
      long limit = Runtime.getRuntime().maxMemory();
      long peak = 0;
      try (Device device = Device.best()) {
        for (int i = 0; i < 40; i++) {
          device.pinned(Type.BYTE, limit / 4).buffer();
          peak = Math.max(peak, CountedMemory.pinnedBytes());
        }
      }
      System.out.println("bounded: " + (peak > 0 && peak < 2 * limit));
    }
  }

  /** Leaves the freeing to the reclaimer's own thread. */
  private static void awaitCollection(BooleanSupplier isFreed) {
    Fixtures.await(
        () -> {
          System.gc();
          return isFreed.getAsBoolean();
        });
  }

  private static Device withCachedPlan(Device device) {
    try (IntArray keys = device.ints(LENGTH)) {
      device.argsort(keys, device.ints(LENGTH));
    }
    return device;
  }

  private static Recording recordAdding(IntArray terms, IntArray sums) {
    return sums.device().record(() -> sums.assign(sums.plus(terms)));
  }

  private static boolean isMapped(Path file) {
    try {
      return Files.readString(Path.of("/proc/self/maps")).contains(file.toString());
    } catch (IOException error) {
      throw new AssertionError(error);
    }
  }
}

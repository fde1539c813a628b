package io.upsweep;

import static io.upsweep.Fixtures.await;
import static io.upsweep.Fixtures.inParallel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.internal.Preference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The choice of device. A CPU device stands in for the GPU, so that failures can be staged. */
class DispatcherTest {
  private static final int LARGE = 1 << 24;

  private final Device standIn = Device.cpu();
  private final List<String> places = new ArrayList<>();

  @Test
  void takesTheCpuUntilTheGpuHasStarted() {
    Semaphore mayStart = new Semaphore(0);
    Dispatcher dispatcher =
        new Dispatcher(
            Preference.AUTO,
            () -> {
              assertTrue(Thread.currentThread().isDaemon());
              mayStart.acquireUninterruptibly();
              return standIn;
            });
    dispatcher.run(Work.KEY_SORT, LARGE, this::record);
    mayStart.release();
    await(() -> dispatcher.gpu.poll() != null);
    dispatcher.run(Work.KEY_SORT, LARGE, this::record);
    dispatcher.run(Work.KEY_SORT, 1000, this::record);
    dispatcher.run(Work.OTHER_EXACT_SCAN, LARGE, this::record);
    assertEquals(List.of("cpu", "gpu", "cpu", "cpu"), places);
  }

  @Test
  void startsTheGpuOnlyForEnoughWork() {
    Dispatcher dispatcher = new Dispatcher(Preference.AUTO, () -> standIn);
    for (int call = 0; call < 2; call++) {
      assertFalse(dispatcher.gpu.isWanted());
      dispatcher.run(Work.ARGSORT, 1 << 21, this::record);
    }
    assertTrue(dispatcher.gpu.isWanted());
  }

  @Test
  void easyKeysNeverSuitTheGpuSooner() {
    int length = 1 << 22;
    assertFalse(Work.sorting(new byte[length], 0, length).suitsGpu(length, Preference.AUTO, 2));
    assertFalse(Work.sorting(new int[1 << 20], 0, 1 << 20).suitsGpu(1 << 20, Preference.AUTO, 2));
  }

  @Test
  void theGpuWinsSoonerBesideFewerCores() {
    assertTrue(Work.KEY_SORT.suitsGpu(1 << 17, Preference.AUTO, 2));
    assertFalse(Work.KEY_SORT.suitsGpu(1 << 17, Preference.AUTO, 16));
    assertFalse(Work.TOP_K.suitsGpu(1L << 40, Preference.AUTO, 1));
  }

  @Test
  void goesOnWithTheCpuWhenTheGpuIsFull() {
    Dispatcher dispatcher = started(Preference.AUTO);
    dispatcher.run(Work.KEY_SORT, LARGE, failingOnGpu(new OutOfMemoryException("full")));
    dispatcher.run(Work.KEY_SORT, LARGE, this::record);
    assertEquals(List.of("gpu", "cpu", "gpu"), places);
  }

  @Test
  void givesUpALostGpu() {
    Dispatcher dispatcher = started(Preference.AUTO);
    dispatcher.run(Work.KEY_SORT, LARGE, failingOnGpu(new DeviceLostException("a staged loss")));
    dispatcher.run(Work.KEY_SORT, LARGE, this::record);
    assertEquals(List.of("gpu", "cpu", "cpu"), places);
    assertEquals("given up: a staged loss", dispatcher.gpu.toString());
  }

  @Test
  void neverSortsASpoiledArray() {
    Dispatcher dispatcher = started(Preference.AUTO);
    Consumer<Device> job = failingOnGpu(new PartlyWrittenException("a staged loss"));
    assertThrows(PartlyWrittenException.class, () -> dispatcher.run(Work.KEY_SORT, LARGE, job));
    dispatcher.run(Work.KEY_SORT, LARGE, this::record);
    assertEquals(List.of("gpu", "cpu"), places);
  }

  @Test
  void theSettingCudaNeverFallsBack() {
    Dispatcher dispatcher = started(Preference.CUDA);
    Consumer<Device> job = failingOnGpu(new OutOfMemoryException("full"));
    assertThrows(OutOfMemoryException.class, () -> dispatcher.run(Work.OTHER_EXACT_SCAN, 1, job));
    dispatcher.run(Work.FLOAT_SUM_OR_PRODUCT, LARGE, this::record);
    assertEquals(List.of("gpu", "cpu"), places);
  }

  @Test
  void theSettingCpuNeverAsksForTheGpu() {
    started(Preference.CPU).run(Work.KEY_SORT, LARGE, this::record);
    assertEquals(List.of("cpu"), places);
  }

  @Test
  void callersDoNotWaitForOneAnother() throws Exception {
    DevicePool pool = new DevicePool(standIn, Integer.MAX_VALUE);
    AtomicInteger inside = new AtomicInteger();
    inParallel(
        8,
        thread ->
            pool.run(
                device -> {
                  try (Call call = device.call()) {
                    inside.incrementAndGet();
                    await(() -> inside.get() == 8);
                    assertNotEquals(0, call.device());
                  }
                }));
  }

  @Test
  void aCrowdOfCallersHoldsTheScratchOfAFew() throws Exception {
    for (Preference preference : List.of(Preference.AUTO, Preference.CPU)) {
      Dispatcher dispatcher = started(preference);
      Set<Device> used = ConcurrentHashMap.newKeySet();
      Consumer<Device> job =
          device -> {
            used.add(device);
            LockSupport.parkNanos(100_000);
          };
      inParallel(200, thread -> dispatcher.run(Work.KEY_SORT, LARGE, job));
      assertTrue(used.size() <= 4, used::toString);
    }
  }

  @Tag("large")
  @OnEveryDevice
  void scratchIsReusedAndThenGivenBack(Device device) {
    DevicePool pool = new DevicePool(device, 1);
    LongArray keys = device.longs(LARGE);
    List<Device> used = new ArrayList<>();
    Consumer<Device> job =
        fork -> {
          used.add(fork);
          try (LongArray sortedKeys = fork.longs(LARGE);
              LongArray sortedValues = fork.longs(LARGE)) {
            fork.cached(Sort.of(Type.LONG, Type.LONG)).run(keys, keys, sortedKeys, sortedValues);
          }
        };
    pool.run(job);
    pool.run(used::add);
    assertSame(used.get(0), used.get(1));
    assertTrue(pool.idleBytes() > DevicePool.MAX_IDLE_BYTES);

    await(() -> used.get(0).counters().bytesLive() == 0);
    assertEquals(0, pool.idleBytes());
  }

  private Dispatcher started(Preference preference) {
    Dispatcher dispatcher = new Dispatcher(preference, () -> standIn);
    await(() -> dispatcher.gpu.poll() != null);
    return dispatcher;
  }

  private void record(Device device) {
    places.add(device.isForkOf(standIn) ? "gpu" : "cpu");
  }

  private Consumer<Device> failingOnGpu(UpsweepException failure) {
    return device -> {
      record(device);
      if (device.isForkOf(standIn)) {
        throw failure;
      }
    };
  }
}

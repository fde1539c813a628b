package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

class RecordingTest {
  @OnEveryDevice
  void replaysMoveNothingOverTheBus(Device device) {
    IntArray x = device.copyOf(new int[] {3, 1, 2});
    LongArray count = device.longs(1);
    Recording step =
        device.record(
            () -> {
              x.assign(x.negate().plus(count));
              device.sort(x);
              device.select(x, x.greaterThan(-3), device.ints(3), count);
            });
    assertArrayEquals(new int[] {-3, -2, -1}, x.toArray());
    device.trim();
    Counters before = device.counters();
    step.replay();
    step.replay();
    assertEquals(before.bytesUploaded(), device.counters().bytesUploaded());
    assertEquals(before.bytesDownloaded(), device.counters().bytesDownloaded());
    assertArrayEquals(new int[] {-2, -1, 0}, x.toArray());
  }

  @OnEveryDevice
  void whatCannotBeReplayedThrows(Device device) {
    IntArray x = device.ints(3);
    Runnable[] refused = {
      () -> x.get(0), () -> x.set(0, 1), device::synchronize, () -> device.record(() -> {})
    };
    for (Runnable calls : refused) {
      assertFails(IllegalStateException.class, "cannot be recorded", () -> device.record(calls));
    }
    assertFails(ArithmeticException.class, "zero", () -> device.record(() -> Math.floorDiv(1, 0)));
    assertArrayEquals(new int[3], x.toArray());
  }

  @OnEveryDevice
  void refusedCallChangesNothing(Device device) {
    IntArray x = device.copyOf(new int[] {1, 1, 3});
    Runnable[] waiting = {
      () -> device.select(x, x.greaterThan(1), x),
      () -> device.unique(x, x),
      () -> device.reduce(x, Op.SUM)
    };
    for (Runnable calls : waiting) {
      assertFails(IllegalStateException.class, "returns its result", () -> device.record(calls));
    }
    assertArrayEquals(new int[] {1, 1, 3}, x.toArray());
  }

  @OnEveryDevice
  void temporariesLastAsLongAsTheRecording(Device device) {
    IntArray x = device.ints(3);
    long before = device.counters().bytesLive();
    Recording step =
        device.record(
            () -> {
              device.ints(1 << 20).close();
              try (IntArray temporary = device.ints(3);
                  IntArray slice = x.slice(0, 3)) {
                temporary.assign(temporary.plus(2));
                slice.assign(slice.plus(temporary));
              }
            });
    try (IntArray later = device.copyOf(new int[] {7, 7, 7})) {
      step.replay();
      assertArrayEquals(new int[] {4, 4, 4}, x.toArray());
      assertArrayEquals(new int[] {7, 7, 7}, later.toArray());
    }
    step.close();
    assertEquals(before, device.counters().bytesLive());
  }

  @OnEveryDevice
  void arrayThatWasOnlyMadeCountsAsUsed(Device device) {
    IntArray[] made = new IntArray[1];
    Recording inner = device.record(() -> made[0] = device.ints(3));
    Recording outer = device.record(inner::replay);
    made[0].close();
    assertFails(IllegalStateException.class, "a recorded array: is closed", inner::replay);
    assertFails(IllegalStateException.class, "a recorded array: is closed", outer::replay);
  }

  @OnEveryDevice
  void closingIsSafe(Device device) {
    IntArray x = device.ints(3);
    Recording step = device.record(() -> x.assign(1));
    x.close();
    assertFails(IllegalStateException.class, "a recorded array: is closed", step::replay);
    step.close();
    assertFails(IllegalStateException.class, "recording: is closed", step::replay);
    assertFails(
        IllegalStateException.class, "device: is closed", () -> device.record(device::close));
  }
}

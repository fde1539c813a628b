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
      () -> x.get(0),
      () -> x.set(0, 1),
      () -> device.reduce(x, Op.SUM),
      device::synchronize,
      () -> device.record(() -> {})
    };
    for (Runnable calls : refused) {
      assertFails(IllegalStateException.class, "cannot be recorded", () -> device.record(calls));
    }
    assertFails(ArithmeticException.class, "zero", () -> device.record(() -> Math.floorDiv(1, 0)));
    assertArrayEquals(new int[3], x.toArray());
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

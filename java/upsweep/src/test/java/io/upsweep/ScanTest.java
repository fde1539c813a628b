package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.assertSameBits;
import static io.upsweep.Fixtures.poisoned;
import static io.upsweep.Fixtures.scannable;
import static io.upsweep.Fixtures.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Scans, and their relatives reduce and compact. */
class ScanTest {
  private static final Scan INT_SUM = Scan.of(Type.INT, Op.SUM);

  @OnEveryDevice
  void matchesTheOracleInEveryConfiguration(Device device) {
    for (Type type : Type.values()) {
      for (Op op : Op.values()) {
        for (int options = 0; options < 4; options++) {
          checkScan(device, type, op, options % 2 == 1, options >= 2);
        }
      }
    }
  }

  @OnEveryDevice
  void comparesAsUnsignedOnRequest(Device device) {
    ByteArray data = device.copyOf(new byte[] {1, -1, 2});
    assertEquals((byte) 1, device.plan(Reduce.of(Type.BYTE, Op.MIN).unsigned(), 3).run(data));
    device.plan(Scan.of(Type.BYTE, Op.MAX).unsigned(), 3).run(data);
    assertArrayEquals(new byte[] {1, -1, -1}, data.toArray());
  }

  @OnEveryDevice
  void scansRowsAndSegments(Device device) {
    IntArray input = device.copyOf(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
    IntArray output = device.ints(8);
    ScanPlan plan = device.plan(INT_SUM, 8);

    plan.runRows(input, 3, 2, 3, output);
    assertArrayEquals(new int[] {1, 3, 0, 4, 9, 0, 7, 15}, output.toArray());

    plan.runByFlags(input, device.copyOf(new byte[] {0, 0, 0, -3, 1, 0, 0, 0}), output);
    assertArrayEquals(new int[] {1, 3, 6, 4, 5, 11, 18, 26}, output.toArray());

    device
        .cached(INT_SUM.exclusive())
        .runByOffsets(input, device.copyOf(new long[] {0, 2, 2, 8}), output);
    assertArrayEquals(new int[] {0, 1, 0, 3, 7, 12, 18, 25}, output.toArray());
  }

  @OnEveryDevice
  void aBadOffsetThrowsByTheNextWait(Device device) {
    IntArray data = device.ints(8);
    IntArray offsets = device.copyOf(new int[] {0, 1 << 30, 8});
    assertThrows(
        BadIndexException.class,
        () -> {
          device.cached(INT_SUM).runByOffsets(data, offsets, data);
          device.synchronize();
        });
    assertEquals(1 << 30, device.reduce(offsets, Op.MAX));
  }

  @OnEveryDevice
  void refusesMisuse(Device device) {
    ScanPlan plan = device.plan(INT_SUM, 4);
    IntArray ints = device.ints(4);
    IntArray closed = device.ints(4);
    closed.close();
    assertFails(IllegalArgumentException.class, "capacity", () -> device.plan(INT_SUM, -1));
    assertFails(
        IllegalArgumentException.class, "input: holds", () -> plan.run(device.floats(4), ints));
    assertFails(
        IllegalArgumentException.class, "output: has 5", () -> plan.run(ints, device.ints(5)));
    assertFails(
        IllegalArgumentException.class, "pitch: -1", () -> plan.runRows(ints, 1, 1, -1, ints));
    assertFails(IllegalArgumentException.class, "rows", () -> plan.runRows(ints, 3, 2, 2, ints));
    assertFails(IllegalStateException.class, "output: is closed", () -> plan.run(ints, closed));
    assertFails(NullPointerException.class, "flags", () -> plan.runByFlags(ints, null, ints));
    try (Device other = Device.cpu()) {
      assertFails(
          IllegalArgumentException.class,
          "input: belongs to another",
          () -> plan.run(other.ints(4), ints));
    }
  }

  @OnEveryDevice
  void reducesEveryType(Device device) {
    for (Type type : Type.values()) {
      for (Op op : Op.values()) {
        Object input = scannable(type, op, 5001);
        Object scanned = Oracle.scanned(input, op, true, false);
        DeviceArray array = upload(device, input);
        for (int length : new int[] {0, 1, 5000}) {
          assertEquals(
              Array.get(scanned, length),
              device.reduce(array.slice(0, length), op),
              type + " " + op);
        }
      }
    }
  }

  @OnEveryDevice
  void oneCallFormsScanAndReduce(Device device) {
    LongArray data = device.copyOf(new long[] {1L << 60, 2, 3});
    device.inclusiveScan(data, Op.SUM);
    assertEquals((1L << 60) + 5, device.reduce(data, Op.MAX));
    device.exclusiveScan(data, Op.MIN);
    assertArrayEquals(new long[] {Long.MAX_VALUE, 1L << 60, 1L << 60}, data.toArray());
    assertEquals(0.75f, device.reduce(device.copyOf(new float[] {0.5f, 0.25f}), Op.SUM));
    assertEquals(Double.NaN, device.reduce(device.copyOf(new double[] {1, Double.NaN}), Op.MIN));
  }

  @OnEveryDevice
  void compactsBothWays(Device device) {
    DoubleArray input = device.copyOf(new double[] {1, 2, 3, 4});
    IntArray flags = device.copyOf(new int[] {256, 0, -1, 1});
    DoubleArray output = device.doubles(4);
    assertEquals(3, device.compact(input, flags, output));
    assertArrayEquals(new double[] {1, 3, 4, 0}, output.toArray());

    LongArray count = device.longs(1);
    device.plan(Compact.of(Type.DOUBLE).backward(), 4).run(input, flags, output, count);
    assertArrayEquals(new double[] {4, 3, 1, 0}, output.toArray());
    assertEquals(3, count.get(0));

    assertThrows(BadIndexException.class, () -> device.compact(input, flags, output.slice(0, 2)));
  }

  @Tag("large")
  @OnEveryDevice
  void countsPastEveryTile(Device device) {
    int[] data = new int[(1 << 26) + 1];
    Arrays.fill(data, 1);
    IntArray array = device.copyOf(data);
    device.plan(INT_SUM.exclusive(), array.length()).run(array, array);
    array.copyTo(data);
    assertTrue(IntStream.range(0, data.length).allMatch(i -> data[i] == i));
    assertEquals(device.isGpu(), device.counters().launches() > 0);
  }

  private static void checkScan(
      Device device, Type type, Op op, boolean exclusive, boolean backward) {
    Scan scan = exclusive ? Scan.of(type, op).exclusive() : Scan.of(type, op);
    try (ScanPlan plan = device.plan(backward ? scan.backward() : scan, 33)) {
      for (int length : new int[] {0, 1, 33, 9001}) {
        Object input = scannable(type, op, length);
        Object expected = Oracle.scanned(input, op, exclusive, backward);
        DeviceArray data = upload(device, input);
        DeviceArray output = poisoned(device, type, length);
        plan.run(data, output);
        plan.run(data);
        assertSameBits(expected, output, plan);
        assertSameBits(expected, data, plan);
      }
    }
  }
}

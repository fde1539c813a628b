package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.assertSameBits;
import static io.upsweep.Fixtures.randomBits;
import static io.upsweep.Fixtures.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Tag;

class ArrayTest {
  @OnEveryDevice
  void keepsTheBitsOfEveryType(Device device) {
    for (Type type : Type.values()) {
      for (int length : Fixtures.LENGTHS) {
        Object heap = randomBits(type.primitive, length);
        try (DeviceArray array = upload(device, heap)) {
          assertEquals(type, array.type());
          assertEquals(length, array.length());
          assertSameBits(heap, array, array);
        }
        // Likely the memory that was just freed.
        assertSameBits(new long[length], device.zeros(type, length), type);
      }
    }
  }

  @OnEveryDevice
  void getsAndSetsElements(Device device) {
    ByteArray bytes = device.bytes(3);
    ShortArray shorts = device.shorts(3);
    IntArray ints = device.ints(3);
    LongArray longs = device.longs(3);
    FloatArray floats = device.floats(3);
    DoubleArray doubles = device.doubles(3);
    bytes.set(1, (byte) -7);
    shorts.set(1, (short) -7);
    ints.set(1, -7);
    longs.set(1, -7);
    floats.set(1, -7);
    doubles.set(1, -7);
    assertArrayEquals(
        new double[] {-7, -7, -7, -7, -7, -7},
        new double[] {
          bytes.get(1), shorts.get(1), ints.get(1), longs.get(1), floats.get(1), doubles.get(1)
        });
    assertArrayEquals(new short[] {0, -7, 0}, shorts.toArray());
    assertThrows(IndexOutOfBoundsException.class, () -> ints.get(3));
    assertThrows(IndexOutOfBoundsException.class, () -> ints.set(-1, 0));
  }

  @OnEveryDevice
  void copiesRangesAndSlices(Device device) {
    IntArray array = device.ints(6);
    array.slice(1, 5).slice(1, 4).copyFrom(new int[] {1, 2, 3, 4, 5}, 2, 5);
    assertArrayEquals(new int[] {0, 0, 3, 4, 5, 0}, array.toArray());

    int[] heap = {9, 9, 9, 9};
    array.slice(3, 5).copyTo(heap, 1, 3);
    assertArrayEquals(new int[] {9, 4, 5, 9}, heap);

    array.slice(0, 2).copyFrom(array.slice(3, 5));
    assertArrayEquals(new int[] {4, 5, 3, 4, 5, 0}, array.toArray());
  }

  @OnEveryDevice
  void aSliceDiesWithItsParentAndNotTheReverse(Device device) {
    IntArray array = device.copyOf(new int[] {1, 2, 3, 4});
    IntArray half = array.slice(0, 2);
    IntArray quarter = half.slice(1, 2);
    IntArray other = array.slice(2, 4);

    half.close();
    assertFails(IllegalStateException.class, "array: is closed", quarter::toArray);
    assertEquals(3, other.get(0));
    assertEquals(1, array.get(0));

    array.close();
    array.close();
    assertTrue(other.isClosed());
    assertFails(IllegalStateException.class, "array: is closed", other::toArray);
    assertFails(IllegalStateException.class, "array: is closed", () -> array.slice(0, 1));
    assertEquals(0, device.counters().bytesLive());
  }

  @OnEveryDevice
  void refusesMisuse(Device device) {
    IntArray array = device.ints(4);
    assertFails(IllegalArgumentException.class, "length: -1", () -> device.ints(-1));
    assertFails(NullPointerException.class, "source", () -> device.copyOf((int[]) null));
    assertFails(NullPointerException.class, "destination", () -> array.copyTo((int[]) null));
    assertFails(IllegalArgumentException.class, "source: has 5", () -> array.copyFrom(new int[5]));
    assertFails(
        IllegalArgumentException.class, "destination: has 3", () -> array.copyTo(new int[3]));
    assertFails(IllegalArgumentException.class, "holds", () -> array.copyFrom(device.floats(4)));
    assertFails(
        IllegalArgumentException.class,
        "overlaps",
        () -> array.slice(0, 3).copyFrom(array.slice(1, 4)));
    assertThrows(IndexOutOfBoundsException.class, () -> array.copyTo(new int[4], 1, 5));
    assertThrows(IndexOutOfBoundsException.class, () -> array.copyFrom(new int[4], -1, 3));
    assertThrows(IndexOutOfBoundsException.class, () -> array.slice(3, 2));
    assertThrows(IndexOutOfBoundsException.class, () -> array.slice(1, 3).slice(0, 3));
  }

  @OnEveryDevice
  @SuppressWarnings({"rawtypes", "unchecked"})
  void rawTypesCannotSmuggleInASmallerArray(Device device) {
    TypedArray raw = device.longs(8);
    assertThrows(ClassCastException.class, () -> raw.copyTo(new byte[8]));
    assertThrows(ClassCastException.class, () -> raw.copyFrom(new byte[8], 0, 8));
  }

  @OnEveryDevice
  void survivesRunningOutOfMemory(Device device) {
    assertThrows(OutOfMemoryException.class, () -> device.doubles(1L << 47));
    assertThrows(OutOfMemoryException.class, () -> device.doubles(Long.MAX_VALUE));
    assertThrows(OutOfMemoryException.class, () -> device.plan(Sort.of(Type.INT), Long.MAX_VALUE));
    assertEquals(0, device.counters().bytesLive());
    assertArrayEquals(new int[2], device.ints(2).toArray());
  }

  @Tag("large")
  @OnEveryDevice
  void isLongerThanAnyHeapArray(Device device) {
    long length = (1L << 31) + 5;
    ByteArray array = device.bytes(length);
    array.set(length - 2, (byte) 3);
    assertArrayEquals(new byte[] {0, 3, 0}, array.slice(length - 3, length).toArray());
    assertFails(IllegalStateException.class, "in slices", array::toArray);
  }
}

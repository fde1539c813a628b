package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.assertSameBits;
import static io.upsweep.Fixtures.numbers;
import static io.upsweep.Fixtures.poisoned;
import static io.upsweep.Fixtures.randomBits;
import static io.upsweep.Fixtures.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

class SortTest {
  @OnEveryDevice
  void sortsKeysOfEveryType(Device device) {
    for (Type type : Type.values()) {
      SortPlan plan = device.plan(Sort.of(type), 33);
      for (int length : Fixtures.LENGTHS) {
        Object keys = randomBits(type.primitive, length);
        Object expected =
            Oracle.permuted(keys, Oracle.order(length, 0, length, Oracle.ascending(keys)));
        DeviceArray input = upload(device, keys);
        DeviceArray output = poisoned(device, type, length);
        plan.run(input, output);
        assertSameBits(expected, output, plan);
        assertSameBits(keys, input, plan);
        device.sort(input);
        assertSameBits(expected, input, plan);
      }
    }
  }

  @OnEveryDevice
  void sortsPairsStablyBothWays(Device device) {
    for (Type type : Type.values()) {
      Object keys = randomBits(type.primitive, 9001);
      checkPairs(device, Sort.of(type), Type.FLOAT, keys, Oracle.ascending(keys));
      checkPairs(
          device, Sort.of(type).descending(), Type.LONG, keys, Oracle.ascending(keys).reversed());
    }
  }

  @OnEveryDevice
  void comparesUnsignedOrOnlyLowBits(Device device) {
    int[] keys = (int[]) randomBits(int.class, 9001);
    Sort sort = Sort.of(Type.INT);
    checkPairs(
        device,
        sort.unsigned(),
        Type.INT,
        keys,
        (i, j) -> Integer.compareUnsigned(keys[i], keys[j]));
    checkPairs(device, sort.keyBits(5), Type.INT, keys, Comparator.comparingInt(i -> keys[i] & 31));
    checkPairs(device, sort.keyBits(0), Type.INT, keys, (i, j) -> 0);
  }

  @OnEveryDevice
  void aPlanForPairsSortsTwoArraysInPlace(Device device) {
    IntArray keys = device.copyOf(new int[] {1, 3, 2});
    IntArray values = device.copyOf(new int[] {10, 30, 20});
    device.plan(Sort.of(Type.INT, Type.INT).descending(), 3).run(keys, values);
    assertArrayEquals(new int[] {3, 2, 1}, keys.toArray());
    assertArrayEquals(new int[] {30, 20, 10}, values.toArray());
  }

  @OnEveryDevice
  void sortsEachSegment(Device device) {
    int[] offsets = {0, 0, 1, 9, 9, 700, 2500, 20_001};
    double[] keys = (double[]) randomBits(double.class, 20_001);
    double[] expected = keys.clone();
    for (int s = 1; s < offsets.length; s++) {
      Arrays.sort(expected, offsets[s - 1], offsets[s]);
    }
    DoubleArray output = device.doubles(keys.length);
    device
        .plan(Sort.of(Type.DOUBLE), keys.length)
        .runByOffsets(device.copyOf(keys), device.copyOf(offsets), output);
    assertArrayEquals(expected, output.toArray());
  }

  @OnEveryDevice
  void sortsSegmentsOfPairsStably(Device device) {
    IntArray keys = device.copyOf(new int[] {1, 2, 1, 5, 7, 7});
    LongArray values = device.copyOf(new long[] {0, 1, 2, 3, 4, 5});
    device
        .cached(Sort.of(Type.INT, Type.LONG).descending())
        .runByOffsets(keys, values, device.copyOf(new long[] {0, 3, 6}), keys, values);
    assertArrayEquals(new int[] {2, 1, 1, 7, 7, 5}, keys.toArray());
    assertArrayEquals(new long[] {1, 0, 2, 4, 5, 3}, values.toArray());
  }

  @OnEveryDevice
  void badOffsetsThrowAndChangeNothing(Device device) {
    IntArray keys = device.copyOf(new int[] {3, 2, 1});
    IntArray offsets = device.copyOf(new int[] {0, 2, -1, 3});
    assertFails(
        BadIndexException.class,
        "offsets",
        () -> {
          device.cached(Sort.of(Type.INT)).runByOffsets(keys, offsets, keys);
          device.synchronize();
        });
    assertArrayEquals(new int[] {3, 2, 1}, keys.toArray());
  }

  @OnEveryDevice
  void tellsTheZerosApart(Device device) {
    IntArray values = device.copyOf(new int[] {0, 1, 2, 3});
    device.sort(device.copyOf(new float[] {0f, -0f, 0f, -0f}), values);
    assertArrayEquals(new int[] {1, 3, 0, 2}, values.toArray());
  }

  @OnEveryDevice
  void aRunWithinTheCapacityAllocatesNothing(Device device) {
    IntArray keys = device.copyOf((int[]) randomBits(int.class, 200_000));
    SortPlan plan = device.plan(Sort.of(Type.INT), keys.length());
    long allocations = device.counters().allocations();
    plan.run(keys);
    assertEquals(allocations, device.counters().allocations());
  }

  @OnEveryDevice
  void refusesMisuse(Device device) {
    IntArray ints = device.ints(4);
    assertFails(
        IllegalArgumentException.class,
        "key bits",
        () -> device.plan(Sort.of(Type.INT).keyBits(-1), 1));
    assertFails(
        IllegalArgumentException.class,
        "values: must have 4 or 8",
        () -> device.sort(ints, device.bytes(4)));
    assertFails(
        IllegalArgumentException.class, "values: has 3", () -> device.sort(ints, device.ints(3)));
    assertFails(IllegalArgumentException.class, "overlaps", () -> device.sort(ints, ints));
    assertFails(
        IllegalArgumentException.class,
        "values: are missing",
        () -> device.cached(Sort.of(Type.INT, Type.INT)).run(ints));
  }

  @Tag("large")
  @OnEveryDevice
  void sortsPastEveryTile(Device device) {
    int length = (1 << 26) + 1;
    int[] keys = new int[length];
    Arrays.setAll(keys, i -> (int) (i * 41_475_557L % length));
    IntArray array = device.copyOf(keys);
    device.sort(array);
    array.copyTo(keys);
    assertTrue(IntStream.range(0, length).allMatch(i -> keys[i] == i));
    assertEquals(device.isGpu(), device.counters().launches() > 0);
  }

  private static void checkPairs(
      Device device, Sort sort, Type valueType, Object keys, Comparator<Integer> comparator) {
    int length = Array.getLength(keys);
    int[] order = Oracle.order(length, 0, length, comparator);
    Object values = numbers(valueType.primitive, length, i -> i);
    DeviceArray sortedKeys = poisoned(device, sort.type(), length);
    DeviceArray sortedValues = poisoned(device, valueType, length);
    device
        .plan(sort.withValues(valueType), length)
        .run(upload(device, keys), upload(device, values), sortedKeys, sortedValues);
    assertSameBits(Oracle.permuted(keys, order), sortedKeys, sort);
    assertSameBits(Oracle.permuted(values, order), sortedValues, sort);
  }
}

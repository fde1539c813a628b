package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The primitives that keep some elements, or work on each segment or run. */
class SegmentsTest {
  @OnEveryDevice
  void partitionsAndListsIndices(Device device) {
    FloatArray input = device.copyOf(new float[] {1, 2, 3, 4, 5});
    ByteArray flags = device.copyOf(new byte[] {0, -1, 0, 0, 7});
    FloatArray kept = device.floats(3);
    FloatArray rest = device.floats(3);
    assertEquals(2, device.partition(input, flags, kept, rest));
    assertArrayEquals(new float[] {2, 5, 0}, kept.toArray());
    assertArrayEquals(new float[] {1, 3, 4}, rest.toArray());

    LongArray indices = device.longs(2);
    LongArray count = device.longs(1);
    device.indicesOf(flags, indices, count);
    assertArrayEquals(new long[] {1, 4}, indices.toArray());
    assertEquals(2, count.get(0));
  }

  @OnEveryDevice
  void groupsAsAMapDoes(Device device) {
    Random random = new Random(1);
    long[] keys = random.longs(70_001, -500, 500).sorted().toArray();
    int[] values = random.ints(keys.length).toArray();
    TreeMap<Long, Integer> sums = new TreeMap<>();
    TreeMap<Long, Integer> sizes = new TreeMap<>();
    int[] running = new int[keys.length];
    for (int i = 0; i < keys.length; i++) {
      running[i] = sums.merge(keys[i], values[i], Integer::sum);
      sizes.merge(keys[i], 1, Integer::sum);
    }
    int groups = sums.size();
    long[] distinct = Arrays.stream(keys).distinct().toArray();
    LongArray deviceKeys = device.copyOf(keys);
    IntArray input = device.copyOf(values);
    LongArray uniqueKeys = device.longs(groups);
    IntArray results = device.ints(groups);

    assertEquals(groups, device.reduceByKey(deviceKeys, input, uniqueKeys, results, Op.SUM));
    assertArrayEquals(distinct, uniqueKeys.toArray());
    assertArrayEquals(sums.values().stream().mapToInt(sum -> sum).toArray(), results.toArray());

    assertEquals(groups, device.runLengthEncode(deviceKeys, uniqueKeys, results));
    assertArrayEquals(sizes.values().stream().mapToInt(size -> size).toArray(), results.toArray());

    IntArray output = device.ints(keys.length);
    device.inclusiveScanByKey(deviceKeys, input, output, Op.SUM);
    assertArrayEquals(running, output.toArray());
    device.exclusiveScanByKey(deviceKeys, input, output, Op.SUM);
    assertArrayEquals(
        IntStream.range(0, keys.length).map(i -> running[i] - values[i]).toArray(),
        output.toArray());

    assertEquals(groups, device.unique(deviceKeys, deviceKeys));
    assertArrayEquals(distinct, deviceKeys.slice(0, groups).toArray());
  }

  @OnEveryDevice
  void reducesEmptySegmentsToTheIdentity(Device device) {
    DoubleArray results = device.doubles(3);
    device.reduceByOffsets(
        device.copyOf(new double[] {3, 1, 4}),
        device.copyOf(new int[] {0, 2, 2, 3}),
        results,
        Op.MIN);
    assertArrayEquals(new double[] {1, Double.POSITIVE_INFINITY, 4}, results.toArray());
  }

  @OnEveryDevice
  void scansIntsIntoLongs(Device device) {
    LongArray sums = device.longs(3);
    device.exclusiveScan(
        device.copyOf(new int[] {Integer.MAX_VALUE, Integer.MAX_VALUE, 1}), sums, Op.SUM);
    assertArrayEquals(new long[] {0, 2_147_483_647L, 4_294_967_294L}, sums.toArray());

    IntArray negative = device.copyOf(new int[] {-1, -1, 1});
    device.inclusiveScan(negative, sums, Op.SUM);
    assertArrayEquals(new long[] {-1, -2, -1}, sums.toArray());
    device.cached(Scan.of(Type.LONG, Op.SUM).unsigned()).run(negative, sums);
    assertEquals(2 * Integer.toUnsignedLong(-1) + 1, sums.get(2));
  }

  @OnEveryDevice
  void misuseNamesTheArgument(Device device) {
    IntArray input = device.copyOf(new int[] {1, 2, 3});
    assertFails(
        BadIndexException.class, "unique: the output", () -> device.unique(input, device.ints(2)));
    assertFails(
        IllegalArgumentException.class,
        "lengths",
        () -> device.runLengthEncode(input, input, device.floats(3)));
    assertFails(
        NullPointerException.class,
        "unique keys",
        () -> device.reduceByKey(input, input, null, device.ints(3), Op.SUM));
  }
}

package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.assertSameBits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeviceGroupTest {
  @TempDir Path folder;

  /** The device twice, and with the CPU, by measured speed and with an empty share. */
  private static void onEveryGroup(Device device, Consumer<DeviceGroup> test) {
    try (Device cpu = Device.cpu();
        DeviceGroup twice = DeviceGroup.of(device, device);
        DeviceGroup mixed = DeviceGroup.of(device, cpu);
        DeviceGroup gappy = DeviceGroup.weighted(List.of(cpu, device, device), 1, 0, 2)) {
      List.of(twice, mixed, gappy).forEach(test);
    }
  }

  @OnEveryDevice
  void sortsScansAndReducesHeavyDuplicates(Device device) {
    onEveryGroup(
        device,
        group -> {
          for (int length : new int[] {0, 1, 4097}) {
            long[] keys = new SplittableRandom(length).longs(length, -1, 2).toArray();
            int[] order = Oracle.order(length, 0, length, Oracle.ascending(keys));
            Object sums = Oracle.scanned(Oracle.permuted(keys, order), Op.SUM, false, false);
            int[] indices = HeapArrays.indices(length);
            PartitionedArray x = group.partition(HostArray.of(keys));
            PartitionedArray values = group.partition(HostArray.of(indices));

            assertEquals(Arrays.stream(keys).sum(), group.reduce(x, Op.SUM));
            group.sort(x, values);
            group.inclusiveScan(x, Op.SUM);
            x.copyTo(HostArray.of(keys));
            values.copyTo(HostArray.of(indices));
            assertSameBits(sums, keys, group);
            assertArrayEquals(order, indices);
          }
        });
  }

  @OnEveryDevice
  void streamsThroughAllMembers(Device device) {
    onEveryGroup(
        device,
        group -> {
          double[] keys = new SplittableRandom(1).doubles(30_000, -1, 1).toArray();
          double[] expected = Arrays.stream(keys).sorted().toArray();
          group.streaming().pieceBytes(20_000).sort(HostArray.of(keys));
          assertArrayEquals(expected, keys);
        });
  }

  @OnEveryDevice
  void multipliesByRows(Device device) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.mtx"),
            "%%MatrixMarket matrix coordinate real general\n3 3 4\n1 1 1\n1 2 1\n2 3 2\n3 1 3\n");
    HostArray offsets = HostArray.of(new long[] {0, 2, 3, 4});
    HostArray columns = HostArray.of(new int[] {0, 1, 2, 0});
    HostArray values = HostArray.of(new double[] {1, 1, 2, 3});
    onEveryGroup(
        device,
        group -> {
          for (PartitionedMatrix a :
              List.of(
                  group.csr(3, 3, offsets, columns, values),
                  group.readMatrixMarket(file, Type.DOUBLE))) {
            double[] vector = {1, 10, 100};
            ReplicatedArray x = group.replicate(HostArray.of(vector));
            PartitionedArray y = a.newResult();
            a.multiply(x, y);
            x.copyFrom(y);
            a.multiply(x, y, 2, 1);
            y.copyTo(HostArray.of(vector));
            assertArrayEquals(new double[] {433, 212, 69}, vector);
            a.close();
            assertFails(IllegalStateException.class, "matrix", () -> a.multiply(x, y));
          }
        });
  }

  @OnEveryDevice
  void ownsWhatItMadeAndRefusesTheRest(Device device) {
    long live = device.memoryUse().live();
    DeviceGroup group = DeviceGroup.weighted(List.of(device, device), 1, 3);
    assertArrayEquals(new double[] {0.25, 0.75}, group.weights());
    PartitionedArray x = group.partitioned(Type.INT, 100);
    assertArrayEquals(new long[] {0, 25, 100}, x.starts());
    try (DeviceGroup other = DeviceGroup.of(device, device)) {
      assertFails(IllegalArgumentException.class, "another group", () -> other.sort(x));
    }
    assertFails(
        IllegalArgumentException.class, "weights", () -> DeviceGroup.weighted(List.of(device), -1));
    assertFails(IllegalArgumentException.class, "devices", DeviceGroup::of);
    assertFails(
        IllegalArgumentException.class,
        "starts",
        () -> group.partitioned(Type.INT, new long[] {0, 5, 4}));
    assertFails(
        IllegalArgumentException.class, "source", () -> x.copyFrom(HostArray.of(new int[9])));
    x.share(1).close();
    assertFails(IllegalStateException.class, "keys: is closed", () -> group.sort(x));

    group.close();
    assertTrue(x.share(0).isClosed());
    assertFalse(device.isClosed());
    assertTrue(device.memoryUse().live() <= live);
    assertFails(IllegalStateException.class, "closed", () -> group.split(1));
  }

  @Test
  void bestFollowsTheDeviceSetting() {
    try (DeviceGroup group = DeviceGroup.best();
        Device device = Device.best()) {
      assertEquals(device.name(), group.members().get(0).name());
    }
  }
}

package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.assertSameBits;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamingTest {
  private static final int LENGTH = 50_001;

  @TempDir Path folder;

  @OnEveryDevice
  void sortsScansAndReducesEveryType(Device device) {
    Streaming streaming = device.streaming().pieceBytes(2000);
    for (Type type : Type.values()) {
      Object keys = Fixtures.numbers(type.primitive, 4097, i -> i * 7919L % 101 - 50);
      int[] order = Oracle.order(4097, 0, 4097, Oracle.ascending(keys).reversed());
      Object sorted = Oracle.permuted(keys, order);
      int[] values = HeapArrays.indices(4097);
      streaming.sort(
          Sort.of(type, Type.INT).descending(), HostArray.ofHeap(keys), HostArray.of(values));
      assertSameBits(sorted, keys, type);
      assertArrayEquals(order, values);

      assertEquals(50, streaming.reduce(HostArray.ofHeap(keys), Op.MAX).intValue());
      Object sums = Oracle.scanned(keys, Op.SUM, true, false);
      streaming.exclusiveScan(HostArray.ofHeap(keys), Op.SUM);
      assertSameBits(sums, keys, type);
    }
  }

  @OnEveryDevice
  void compactsInPlace(Device device) {
    int[] data = HeapArrays.indices(LENGTH);
    HostArray flags = HostArray.ofHeap(Fixtures.numbers(byte.class, LENGTH, i -> i % 3));
    Streaming streaming = device.streaming().pieceBytes(9000);
    int kept = (int) streaming.compact(HostArray.of(data), flags, HostArray.of(data));
    assertArrayEquals(
        IntStream.range(0, LENGTH).filter(i -> i % 3 != 0).toArray(), Arrays.copyOf(data, kept));
    assertFails(
        IllegalArgumentException.class,
        "overlaps input",
        () -> streaming.compact(HostArray.of(data), flags, HostArray.of(data).slice(1, LENGTH)));
  }

  @OnEveryDevice
  void reportsProgressAndCancelsWithoutLoss(Device device) {
    long[] keys = new SplittableRandom(1).longs(20 * LENGTH).toArray();
    long[] sorted = Arrays.stream(keys).sorted().toArray();
    List<Double> reports = new ArrayList<>();
    Streaming streaming = device.streaming().pieceBytes(1 << 20).onProgress(reports::add);

    assertThrows(
        CancellationException.class,
        () -> streaming.cancelWhen(() -> reports.size() > 1).sort(HostArray.of(keys)));
    RuntimeException own = new RuntimeException();
    Streaming failing =
        streaming.onProgress(
            fraction -> {
              if (fraction >= 0.5) {
                throw own;
              }
            });
    assertSame(own, assertThrows(RuntimeException.class, () -> failing.sort(HostArray.of(keys))));
    Thread.currentThread().interrupt();
    assertThrows(CancellationException.class, () -> streaming.sort(HostArray.of(keys)));
    assertTrue(Thread.interrupted());

    reports.clear();
    streaming.sort(HostArray.of(keys));
    assertArrayEquals(sorted, keys);
    assertEquals(reports.stream().sorted().toList(), reports);
    assertEquals(List.of(0.0, 1.0), List.of(reports.get(0), reports.get(reports.size() - 1)));
  }

  @OnEveryDevice
  void outlivesADeviceThatItsListenerCloses(Device device) {
    int[] data = new int[LENGTH];
    Arrays.fill(data, 1);
    Streaming streaming = device.streaming().pieceBytes(9000).onProgress(done -> device.close());
    assertEquals(LENGTH, streaming.reduce(HostArray.of(data), Op.SUM));
    assertFails(IllegalStateException.class, "closed", () -> streaming.sort(HostArray.of(data)));
  }

  @Test
  void oneLinersStayWithinTheBudget() {
    long[] data = new SplittableRandom(2).longs(4_000_000).toArray();
    long[] expected = Arrays.stream(data).sorted().toArray();
    try (Device device = Device.best()) {
      long budget = device.memoryUse().live() + (20 << 20);
      device.setMemoryBudget(budget);
      try {
        assertFails(OutOfMemoryException.class, "budget", () -> device.bytes(budget + 1));
        Upsweep.sort(data);
        Upsweep.inclusiveScan(data, Op.SUM);
        assertEquals(budget, device.memoryUse().budget());
      } finally {
        device.resetMemoryBudget();
      }
      assertTrue(device.memoryUse().budget() > budget);
    }
    Arrays.parallelPrefix(expected, Long::sum);
    assertArrayEquals(expected, data);
  }

  @OnEveryDevice
  void sortsAFileInPlace(Device device) throws IOException {
    int[] keys = new SplittableRandom(3).ints(LENGTH).toArray();
    ByteBuffer bytes = ByteBuffer.allocate(4 * LENGTH).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(keys);
    Path file = Files.write(folder.resolve("keys"), bytes.array());
    Streaming streaming = device.streaming().pieceBytes(30_000);
    MappedArray mapped = MappedArray.open(file, Type.INT);
    HostArray slice = mapped.slice(0, 10);
    streaming.sort(mapped);
    mapped.close();
    Arrays.sort(keys);
    bytes.asIntBuffer().put(keys);
    assertArrayEquals(bytes.array(), Files.readAllBytes(file));

    assertFails(IllegalStateException.class, "closed", () -> streaming.sort(slice));
    assertFails(IOException.class, "exists", () -> MappedArray.create(file, Type.INT, 1));
    assertFails(IOException.class, "whole number", () -> MappedArray.open(file, Type.LONG));
    try (MappedArray readOnly = MappedArray.openReadOnly(file, Type.INT)) {
      assertEquals(keys[0], streaming.reduce(readOnly, Op.MIN));
      assertFails(IllegalArgumentException.class, "read-only", () -> streaming.sort(readOnly));
    }
  }

  @OnEveryDevice
  void reachesPastTwoToThe31Elements(Device device) throws IOException {
    long length = (1L << 31) + 41;
    Path file = folder.resolve("sparse");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.write(3);
      sparse.seek(length - 1);
      sparse.write(4);
    }
    try (MappedArray bytes = MappedArray.openReadOnly(file, Type.BYTE)) {
      assertEquals(length, bytes.length());
      assertEquals((byte) 7, device.streaming().reduce(bytes, Op.SUM));
    }
  }
}

package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostArrayTest {
  private static final Class<IllegalArgumentException> MISUSE = IllegalArgumentException.class;

  /** A view, and the same elements as Java reaches them. */
  private record Kind(HostArray host, IntBuffer elements) {
    int[] toArray() {
      int[] copy = new int[(int) host.length()];
      elements.get(0, copy);
      return copy;
    }
  }

  @OnEveryDevice
  void everyKindIsCopiedBothWays(Device device) {
    for (int length : new int[] {0, 1, 4097, 3_000_001}) {
      int[] ints = random(length);
      for (Kind kind : kinds(device, length)) {
        kind.elements().put(0, ints);
        IntArray x = (IntArray) device.copyOf(kind.host());
        kind.elements().put(0, new int[length]);
        assertArrayEquals(ints, x.toArray());
        x.copyTo(kind.host());
        assertArrayEquals(ints, kind.toArray());

        x.slice(0, length / 2).copyFrom(kind.host().slice(length - length / 2, length));
        assertArrayEquals(
            Arrays.copyOfRange(ints, length - length / 2, length),
            x.slice(0, length / 2).toArray());
        x.close();
      }
    }
  }

  @OnEveryDevice
  void oneLinersTakeEveryKind(Device device) {
    for (int length : new int[] {0, 1, 10, 70_001}) {
      int[] sorted = random(length);
      Arrays.sort(sorted);
      int[] sums = sorted.clone();
      Arrays.parallelPrefix(sums, Integer::sum);
      for (Kind kind : kinds(device, length)) {
        kind.elements().put(0, random(length));
        Upsweep.sort(kind.host());
        assertArrayEquals(sorted, kind.toArray());
        Upsweep.inclusiveScan(kind.host(), Op.SUM);
        assertArrayEquals(sums, kind.toArray());

        kind.elements().put(0, random(length));
        long[] values = Arrays.stream(random(length)).asLongStream().toArray();
        Upsweep.sort(kind.host(), HostArray.of(values));
        assertArrayEquals(sorted, kind.toArray());
        assertArrayEquals(Arrays.stream(sorted).asLongStream().toArray(), values);
      }
    }
  }

  @Test
  void badViewsAreRefused() {
    ByteBuffer foreign = ByteBuffer.allocateDirect(16);
    assertFails(MISUSE, "byte order is BIG_ENDIAN", () -> HostArray.of(foreign, Type.INT));
    assertFails(MISUSE, "byte order", () -> HostArray.of(foreign.asFloatBuffer()));
    assertEquals(16, HostArray.of(foreign).length());
    assertFails(MISUSE, "no whole number of longs", () -> HostArray.of(direct(12), Type.LONG));
    assertFails(MISUSE, "not aligned", () -> HostArray.of(direct(9).position(1), Type.INT));
    assertFails(MISUSE, "chars", () -> HostArray.of(CharBuffer.allocate(1)));
    assertFails(MISUSE, "not direct", () -> HostArray.of(IntBuffer.allocate(1).asReadOnlyBuffer()));
    ByteBuffer heap = ByteBuffer.allocate(8).order(ByteOrder.nativeOrder());
    assertFails(MISUSE, "byte[], which cannot hold ints", () -> HostArray.of(heap, Type.INT));
    assertFails(MISUSE, "address: is null", () -> HostArray.ofAddress(0, 1, Type.INT));
    assertFails(MISUSE, "address", () -> HostArray.ofAddress(4096, 1 << 20, Type.INT));
    assertFails(MISUSE, "length", () -> HostArray.ofAddress(4096, Long.MAX_VALUE, Type.INT));
    assertFails(MISUSE, "not a MemorySegment", () -> HostArray.ofSegment("text", Type.INT));

    HostArray ints = HostArray.of(direct(40), Type.INT);
    assertFails(MISUSE, "overlaps", () -> Upsweep.sort(ints.slice(0, 6), ints.slice(4, 10)));
    assertThrows(IndexOutOfBoundsException.class, () -> ints.slice(0, 11));
  }

  @OnEveryDevice
  void mismatchesAreNamedInJavasWords(Device device) {
    HostArray floats = HostArray.of(new float[3]);
    assertFails(MISUSE, "holds float, but int is needed", () -> device.ints(3).copyTo(floats));
    assertFails(MISUSE, "has 3 elements, but 4", () -> device.floats(4).copyTo(floats));
  }

  @Test
  void readOnlyFileIsReadButNotWritten(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("bytes"), new byte[] {3, 1, 2});
    try (FileChannel channel = FileChannel.open(file);
        Device device = Device.best()) {
      HostArray mapped = HostArray.of(channel.map(FileChannel.MapMode.READ_ONLY, 0, 3));
      ByteArray x = (ByteArray) device.copyOf(mapped);
      assertArrayEquals(new byte[] {3, 1, 2}, x.toArray());
      assertFails(MISUSE, "destination: is read-only", () -> x.copyTo(mapped));
      assertFails(MISUSE, "keys: is read-only", () -> Upsweep.sort(mapped.slice(0, 2)));
    }
  }

  @OnEveryDevice
  @SuppressWarnings("try")
  void bufferOutlivesItsPinnedArray(Device device) {
    PinnedArray pinned;
    IntBuffer view;
    try (Scope scope = device.scope()) {
      pinned = device.pinned(Type.INT, 1 << 20);
      view = pinned.slice(5, 1 << 20).buffer().asIntBuffer().put(0, 7);
      assertEquals(7, pinned.buffer().getInt(5 * Integer.BYTES));
    }
    System.gc();
    assertTrue(pinned.isClosed());
    assertEquals(0, view.get(0));
    assertFails(IllegalStateException.class, "source: is closed", () -> device.copyOf(pinned));
    assertFails(IllegalStateException.class, "is closed", pinned::buffer);
  }

  @OnEveryDevice
  void addressesAndStreamsAreShared(Device device) {
    IntArray x = device.copyOf(new int[] {9, 3, 1, 2});
    assertEquals(x.address() + Integer.BYTES, x.slice(1, 4).address());
    assertEquals(device.isGpu(), device.stream() != 0);
    try (Device guest = device.isGpu() ? Device.onStream(device.stream()) : Device.cpu()) {
      assertEquals(device.stream(), guest.stream());
      guest.sort(guest.wrap(x.slice(1, 4).address(), 3, Type.INT));
      assertFails(MISUSE, "address", () -> guest.wrap(x.address(), 1L << 42, Type.INT));
      assertFails(MISUSE, "not aligned", () -> guest.wrap(x.address() + 1, 1, Type.INT));
    }
    assertArrayEquals(new int[] {9, 1, 2, 3}, x.toArray());
  }

  private static List<Kind> kinds(Device device, int length) {
    int[] heap = new int[length + 3];
    IntBuffer wrapped = IntBuffer.wrap(new int[length + 2], 1, length + 1).slice().position(1);
    ByteBuffer bytes = direct(4 * length + 8).position(8);
    IntBuffer ints = direct(4 * length + 4).asIntBuffer().position(1);
    PinnedArray pinned = device.pinned(Type.INT, length + 1).slice(1, length + 1);
    PinnedArray addressed = device.pinned(Type.INT, length);
    return List.of(
        new Kind(HostArray.of(heap).slice(2, length + 2), IntBuffer.wrap(heap, 2, length).slice()),
        new Kind(HostArray.of(wrapped), wrapped.slice()),
        new Kind(HostArray.of(bytes, Type.INT), bytes.asIntBuffer()),
        new Kind(HostArray.of(ints), ints.slice()),
        new Kind(pinned, pinned.buffer().asIntBuffer()),
        new Kind(
            HostArray.ofAddress(addressed.address(), length, Type.INT),
            addressed.buffer().asIntBuffer()));
  }

  private static ByteBuffer direct(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  private static int[] random(int length) {
    return new SplittableRandom(length).ints(length).toArray();
  }
}

package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** By reflection, because tests are compiled for Java 17 too. */
@EnabledForJreRange(min = JRE.JAVA_22)
class MemorySegmentTest {
  @OnEveryDevice
  void segmentPast2GibIsCopiedAndScanned(Device device) throws Exception {
    long length = (1L << 31) + 41;
    try (AutoCloseable arena = arena("ofConfined")) {
      HostArray bytes = HostArray.ofSegment(allocate(arena, length), Type.BYTE);
      device.copyOf(new byte[] {5}).copyTo(bytes.slice(0, 1));
      device.copyOf(new byte[] {1, 2}).copyTo(bytes.slice(length - 2, length));
      Upsweep.inclusiveScan(bytes, Op.SUM);
      ByteArray end = (ByteArray) device.copyOf(bytes.slice(length - 3, length));
      assertArrayEquals(new byte[] {5, 6, 8}, end.toArray());
    }
  }

  @Test
  void heapSegmentIsItsArray() throws Exception {
    int[] ints = {3, 1, 2};
    Object segment = foreign("MemorySegment").getMethod("ofArray", int[].class).invoke(null, ints);
    Upsweep.sort(HostArray.ofSegment(segment, Type.INT));
    assertArrayEquals(new int[] {1, 2, 3}, ints);
  }

  @Test
  void arenaStaysOpenDuringUseAndIsMissedAfterClosing() throws Exception {
    AutoCloseable arena = arena("ofShared");
    Object segment = allocate(arena, 64);
    ByteBuffer buffer =
        (ByteBuffer) foreign("MemorySegment").getMethod("asByteBuffer").invoke(segment);
    List<HostArray> views = List.of(HostArray.ofSegment(segment, Type.INT), HostArray.of(buffer));
    for (HostArray view : views) {
      view.read("view", host -> assertThrows(IllegalStateException.class, arena::close));
    }
    HostArray ints = views.get(0);
    assertFails(
        IllegalArgumentException.class,
        "values: has 2 elements",
        () -> Upsweep.sort(ints.slice(0, 3), ints.slice(3, 5)));
    arena.close();
    for (HostArray view : views) {
      assertFails(IllegalStateException.class, "keys: is closed", () -> Upsweep.sort(view));
    }
  }

  @Test
  void confinedSegmentIsRefusedOnAnotherThread() throws Exception {
    try (AutoCloseable arena = arena("ofConfined")) {
      HostArray ints = HostArray.ofSegment(allocate(arena, 64), Type.INT);
      Fixtures.inParallel(
          1,
          thread ->
              assertEquals(
                  "WrongThreadException",
                  assertThrows(RuntimeException.class, () -> Upsweep.sort(ints))
                      .getClass()
                      .getSimpleName()));
    }
  }

  private static AutoCloseable arena(String kind) throws ReflectiveOperationException {
    return (AutoCloseable) foreign("Arena").getMethod(kind).invoke(null);
  }

  private static Object allocate(Object arena, long bytes) throws ReflectiveOperationException {
    return foreign("Arena").getMethod("allocate", long.class, long.class).invoke(arena, bytes, 8);
  }

  private static Class<?> foreign(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign." + name);
  }
}

package jcuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.upsweep.internal.Location;
import io.upsweep.internal.PointerFields;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import org.junit.jupiter.api.Test;

class PointerTest {
  private static Location locate(Pointer pointer) {
    return PointerFields.of(Pointer.class).locate(pointer);
  }

  @Test
  void toIgnoresPositionAndArrayOffsetButToBufferHonoursBoth() {
    int[] array = new int[10];
    IntBuffer slice = IntBuffer.wrap(array, 2, 5).slice().position(1);
    assertEquals(new Location(array, 0, 40, false), locate(Pointer.to(slice)));
    assertEquals(new Location(array, 12, 28, false), locate(Pointer.toBuffer(slice)));

    ByteBuffer direct = ByteBuffer.allocateDirect(16).put(3, (byte) 7).position(3);
    assertEquals(16, locate(Pointer.to(direct)).bytes());
    assertEquals(13, locate(Pointer.toBuffer(direct)).bytes());
    assertEquals(16, locate(Pointer.toBuffer(direct).withByteOffset(-3)).bytes());
    assertEquals(7, Pointer.toBuffer(direct).getByteBuffer().get(3));
    assertEquals(3, direct.position());
  }

  @Test
  void unreachableBuffersAreRefused() {
    assertThrows(IllegalArgumentException.class, () -> Pointer.to((ByteBuffer) null));
    assertThrows(
        IllegalArgumentException.class, () -> Pointer.to(IntBuffer.allocate(1).asReadOnlyBuffer()));
    assertThrows(IllegalArgumentException.class, () -> Pointer.toBuffer(CharBuffer.allocate(1)));
  }

  @Test
  void offsetsAddUpAndLeaveNoBytesOutsideTheArray() {
    Pointer start = Pointer.to(new double[4]);
    assertEquals(24, locate(start.withByteOffset(40).withByteOffset(-32)).bytes());
    assertEquals(0, locate(start.withByteOffset(-1)).bytes());
    assertEquals(0, locate(start.withByteOffset(33)).bytes());
    assertEquals(32, locate(start).bytes());
    assertEquals(start, start.withByteOffset(8));
  }

  @Test
  void byteViewsAreInNativeOrderAndIgnoreTheOffset() {
    ByteBuffer view = Pointer.to(new byte[] {1, 2, 3, 4}).withByteOffset(2).getByteBuffer(1, 2);
    assertEquals(ByteBuffer.wrap(new byte[] {2, 3}), view);
    assertEquals(ByteOrder.nativeOrder(), view.order());
    assertNull(Pointer.to(new int[1]).getByteBuffer());
  }
}

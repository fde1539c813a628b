package io.upsweep;

import io.upsweep.internal.NativeHost;
import io.upsweep.internal.NativeMemory;
import io.upsweep.internal.Natives;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.function.Consumer;

/** NIO buffers as host arrays. */
final class Buffers {
  /** What the classes of buffer do not have in common. */
  private record Kind(Type type, ByteOrder order) {}

  private Buffers() {}

  static Type typeOf(Buffer buffer) {
    return kindOf(buffer).type();
  }

  static HostArray view(Buffer buffer, Type type) {
    Kind kind = kindOf(buffer);
    if (type != Type.BYTE && kind.order() != ByteOrder.nativeOrder()) {
      throw new IllegalArgumentException(
          "buffer: its byte order is "
              + kind.order()
              + "; call order(ByteOrder.nativeOrder()) on the ByteBuffer before filling it");
    }
    long unit = kind.type().bytes();
    long bytes = buffer.remaining() * unit;
    if (buffer.hasArray()) {
      long start = (buffer.arrayOffset() + buffer.position()) * unit;
      return HostArray.ofBytes("buffer", buffer.array(), start, bytes, type, false, Keeper.NONE);
    }
    if (!buffer.isDirect()) {
      throw new IllegalArgumentException("buffer: is not direct, and has no accessible array");
    }
    Natives.require();
    long start = NativeMemory.addressOfBuffer(buffer) + buffer.position() * unit;
    return HostArray.ofBytes(
        "buffer", null, start, bytes, type, buffer.isReadOnly(), keeperOf(buffer));
  }

  /** Lets {@code change} work on a heap copy of a few floats or doubles that are off the heap. */
  static void viaHeap(NativeHost host, Type type, Consumer<Object> change) {
    int length = (int) host.length();
    if (length == 0) {
      return;
    }
    ByteBuffer bytes =
        NativeMemory.newBuffer(host.start(), length * type.bytes()).order(ByteOrder.nativeOrder());
    if (type == Type.FLOAT) {
      float[] copy = new float[length];
      bytes.asFloatBuffer().get(copy);
      change.accept(copy);
      bytes.asFloatBuffer().put(copy);
    } else {
      double[] copy = new double[length];
      bytes.asDoubleBuffer().get(copy);
      change.accept(copy);
      bytes.asDoubleBuffer().put(copy);
    }
  }

  /** Where there are arenas, the buffer's memory may belong to one. */
  private static Keeper keeperOf(Buffer direct) {
    if (Segments.EXIST) {
      return Segments.keeperOf(direct);
    }
    return (name, use) -> {
      try {
        use.run();
      } finally {
        Reference.reachabilityFence(direct);
      }
    };
  }

  private static Kind kindOf(Buffer buffer) {
    if (buffer instanceof ByteBuffer bytes) {
      return new Kind(Type.BYTE, bytes.order());
    } else if (buffer instanceof ShortBuffer shorts) {
      return new Kind(Type.SHORT, shorts.order());
    } else if (buffer instanceof IntBuffer ints) {
      return new Kind(Type.INT, ints.order());
    } else if (buffer instanceof LongBuffer longs) {
      return new Kind(Type.LONG, longs.order());
    } else if (buffer instanceof FloatBuffer floats) {
      return new Kind(Type.FLOAT, floats.order());
    } else if (buffer instanceof DoubleBuffer doubles) {
      return new Kind(Type.DOUBLE, doubles.order());
    }
    throw new IllegalArgumentException("buffer: holds chars, which are no element type");
  }
}

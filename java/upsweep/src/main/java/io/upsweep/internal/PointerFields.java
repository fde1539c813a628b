package io.upsweep.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * The private fields of {@code jcuda.Pointer}, which has no getters. Ours and the real JCuda's have
 * the same ones. As a record in a static final field, it costs no more than a direct read.
 *
 * @param nativePointer an address or a handle, in any {@code NativePointerObject}
 * @param byteOffset what {@code withByteOffset} has added
 * @param buffer the array or direct buffer, if any
 * @param pointers the elements of a host array of addresses, if it is one
 */
public record PointerFields(
    VarHandle nativePointer, VarHandle byteOffset, VarHandle buffer, VarHandle pointers) {

  /** Finds the fields of the class {@code jcuda.Pointer}. */
  public static PointerFields of(Class<?> pointer) {
    try {
      return new PointerFields(
          field(pointer.getSuperclass(), "nativePointer"),
          field(pointer, "byteOffset"),
          field(pointer, "buffer"),
          field(pointer, "pointers"));
    } catch (ReflectiveOperationException error) {
      throw new LinkageError("Upsweep cannot read this version of jcuda.Pointer", error);
    }
  }

  /** Returns the bytes in each element of a buffer. */
  public static int elementBytes(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return Byte.BYTES;
    }
    if (buffer instanceof ShortBuffer || buffer instanceof CharBuffer) {
      return Short.BYTES;
    }
    return buffer instanceof LongBuffer || buffer instanceof DoubleBuffer
        ? Long.BYTES
        : Float.BYTES;
  }

  /** Returns where a pointer points; a null reference is the null pointer. */
  public Location locate(Object pointer) {
    if (pointer == null) {
      return Location.at(0);
    }
    long offset = (long) byteOffset.get(pointer);
    long address = (long) nativePointer.get(pointer);
    // Pinned memory has a buffer too, but only its address can tell that it has been freed.
    if (address != 0) {
      return Location.at(address + offset);
    }
    if ((Object) pointers.get(pointer) instanceof Object[] targets) {
      return Location.in(addressesOf(targets), (long) Long.BYTES * targets.length, offset, false);
    }
    if (!((Object) buffer.get(pointer) instanceof Buffer data)) {
      return Location.at(offset);
    }
    long length = data.isDirect() ? data.capacity() : Array.getLength(data.array());
    return Location.in(
        data.isDirect() ? data : data.array(),
        length * elementBytes(data),
        offset,
        data.isReadOnly());
  }

  /**
   * Hands the addresses that native code wrote at {@code written} to a pointer's targets. A null
   * target is replaced by a new one.
   */
  public void updateTargets(Object pointer, Location written, Supplier<?> newTarget) {
    if ((Object) pointers.get(pointer) instanceof Object[] targets
        && written.holder() instanceof long[] addresses) {
      for (int i = 0; i < targets.length; i++) {
        if (addresses[i] != addressOf(targets[i])) {
          targets[i] = Objects.requireNonNullElseGet(targets[i], newTarget);
          set(targets[i], addresses[i], null);
        }
      }
    }
  }

  /** Returns the address or handle in a {@code NativePointerObject}; 0 for null. */
  public long addressOf(Object object) {
    if (object == null) {
      return 0;
    }
    return (long) nativePointer.get(object)
        + (isPointer(object) ? (long) byteOffset.get(object) : 0);
  }

  /** Fills a {@code NativePointerObject}; {@code view} is for a pointer's {@code getByteBuffer}. */
  public void set(Object object, long address, Buffer view) {
    nativePointer.set(object, address);
    if (isPointer(object)) {
      byteOffset.set(object, 0L);
      buffer.set(object, view);
      pointers.set(object, (Object) null);
    }
  }

  private boolean isPointer(Object object) {
    return byteOffset.coordinateTypes().get(0).isInstance(object);
  }

  private long[] addressesOf(Object[] targets) {
    long[] addresses = new long[targets.length];
    for (int i = 0; i < targets.length; i++) {
      addresses[i] = addressOf(targets[i]);
    }
    return addresses;
  }

  private static VarHandle field(Class<?> type, String name) throws ReflectiveOperationException {
    return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
        .unreflectVarHandle(type.getDeclaredField(name));
  }
}

package io.upsweep;

import io.upsweep.internal.NativeHost;
import io.upsweep.internal.NativeMemory;
import io.upsweep.internal.Natives;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Elements in the host's memory: a heap array, a buffer, a memory segment, an address or a {@link
 * PinnedArray}. It is a view, which copies nothing and needs no closing. Devices copy from and to
 * it, and {@link Upsweep} sorts and scans it in place.
 */
public sealed class HostArray permits PinnedArray, MappedArray {
  /** More than any machine holds, and few enough that sizes in bytes cannot overflow. */
  private static final long MAX_LENGTH = 1L << 48;

  final NativeHost place;
  private final Type type;
  private final boolean readOnly;
  private final Keeper keeper;

  HostArray(NativeHost place, Type type, boolean readOnly, Keeper keeper) {
    this.place = place;
    this.type = type;
    this.readOnly = readOnly;
    this.keeper = keeper;
  }

  /** Views a heap array. */
  public static HostArray of(byte[] array) {
    return ofHeap(array);
  }

  /** Views a heap array. */
  public static HostArray of(short[] array) {
    return ofHeap(array);
  }

  /** Views a heap array. */
  public static HostArray of(int[] array) {
    return ofHeap(array);
  }

  /** Views a heap array. */
  public static HostArray of(long[] array) {
    return ofHeap(array);
  }

  /** Views a heap array. */
  public static HostArray of(float[] array) {
    return ofHeap(array);
  }

  /** Views a heap array. */
  public static HostArray of(double[] array) {
    return ofHeap(array);
  }

  /**
   * Views the elements of a buffer of numbers from its position to its limit, and changes neither.
   *
   * @throws IllegalArgumentException if its byte order is not the native one, or it is neither
   *     direct nor has an accessible array
   */
  public static HostArray of(Buffer buffer) {
    return Buffers.view(buffer, Buffers.typeOf(Checks.notNull("buffer", buffer)));
  }

  /** As {@link #of(Buffer)}, for a direct or mapped buffer whose bytes hold elements of a type. */
  public static HostArray of(ByteBuffer buffer, Type type) {
    return Buffers.view(Checks.notNull("buffer", buffer), Checks.notNull("type", type));
  }

  /**
   * Views a {@code java.lang.foreign.MemorySegment} of any size, on JDK 22 or later. Its arena
   * cannot be closed during a call that uses the view. The parameter is an {@code Object} because
   * this library also runs on JDK 17.
   */
  public static HostArray ofSegment(Object segment, Type type) {
    return Segments.view(Checks.notNull("segment", segment), Checks.notNull("type", type));
  }

  /**
   * Views {@code length} elements at an address, such as that of an Arrow buffer. The caller must
   * keep the memory alive during each call that uses the view, and writable if the call writes.
   */
  public static HostArray ofAddress(long address, long length, Type type) {
    Checks.notNull("type", type);
    if (Checks.notNegative("length", length) > MAX_LENGTH) {
      throw new IllegalArgumentException("length: no memory holds " + length + " elements");
    }
    long bytes = length * type.bytes();
    if (bytes > 0) {
      Natives.require();
      NativeMemory.checkReadable(address, bytes);
    }
    return ofBytes("address", null, address, bytes, type, false, Keeper.NONE);
  }

  /** Returns the element type. */
  public final Type type() {
    return type;
  }

  /** Returns the number of elements. */
  public final long length() {
    return place.length();
  }

  /** Returns whether calls that would write the elements throw instead. */
  public final boolean isReadOnly() {
    return readOnly;
  }

  /** Returns a view of the elements from {@code from} up to, but without, {@code to}. */
  public HostArray slice(long from, long to) {
    return new HostArray(part(from, to), type, readOnly, keeper);
  }

  @Override
  public final String toString() {
    return type.primitive + "[" + length() + "] on the host";
  }

  static HostArray ofHeap(Object array) {
    return ofHeap(array, 0, Array.getLength(Checks.notNull("array", array)));
  }

  /** The range has been checked. */
  static HostArray ofHeap(Object array, int from, int to) {
    return ofBits(array, from, to, HeapArrays.typeOf(array));
  }

  /** Views the bytes of any primitive array as elements of a type. The range has been checked. */
  static HostArray ofBits(Object array, int from, int to, Type type) {
    NativeHost place = new NativeHost(array, (long) from * type.bytes(), to - from, type.code);
    return new HostArray(place, type, false, Keeper.NONE);
  }

  /** {@code array} and {@code start} are as in {@link NativeHost}. */
  static HostArray ofBytes(
      String name,
      Object array,
      long start,
      long bytes,
      Type type,
      boolean readOnly,
      Keeper keeper) {
    String problem = null;
    if (array != null && (HeapArrays.typeOf(array) != type || array instanceof char[])) {
      problem = "is over a " + array.getClass().getSimpleName() + ", which cannot hold ";
    } else if (bytes % type.bytes() != 0) {
      problem = "has " + bytes + " bytes, which is no whole number of ";
    } else if (bytes > 0 && start % type.bytes() != 0) {
      problem = "is not aligned for ";
    }
    if (problem != null) {
      throw new IllegalArgumentException(name + ": " + problem + type.primitive + "s");
    }
    NativeHost place = new NativeHost(array, start, bytes / type.bytes(), type.code);
    return new HostArray(place, type, readOnly, keeper);
  }

  /** Lends the elements to one native call, by the rules of {@link Keeper#during}. */
  final void read(String name, Consumer<NativeHost> use) {
    keeper.during(name, () -> use.accept(place));
  }

  /** As {@link #read}, for a call that writes them. */
  final void write(String name, Consumer<NativeHost> use) {
    if (readOnly) {
      throw new IllegalArgumentException(name + ": is read-only");
    }
    read(name, use);
  }

  final boolean overlaps(HostArray other) {
    return place.array() == other.place.array()
        && Math.max(place.start(), other.place.start()) < Math.min(end(), other.end());
  }

  /** Where a view of a heap array begins in it. */
  final int firstIndex() {
    return (int) (place.start() / type.bytes());
  }

  final int endIndex() {
    return firstIndex() + (int) length();
  }

  final NativeHost part(long from, long to) {
    Objects.checkFromToIndex(from, to, length());
    return new NativeHost(place.array(), place.start() + from * type.bytes(), to - from, type.code);
  }

  private long end() {
    return place.start() + length() * type.bytes();
  }
}

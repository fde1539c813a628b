package io.upsweep;

import io.upsweep.internal.NativeDevice;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * Copies between a device array and the heap. A copy always covers the whole device array; {@link
 * #slice} picks a part of it.
 *
 * @param <H> the heap array, such as {@code int[]}
 * @param <A> the device array, such as {@link IntArray}
 */
public abstract sealed class TypedArray<H, A extends TypedArray<H, A>> extends DeviceArray
    permits ByteArray, ShortArray, IntArray, LongArray, FloatArray, DoubleArray {
  /** The longest heap array that every JVM makes. */
  private static final int MAX_HEAP_LENGTH = Integer.MAX_VALUE - 8;

  private final Class<H> heapClass;

  TypedArray(Type type, Class<H> heapClass, View view) {
    super(type, view);
    this.heapClass = heapClass;
  }

  @Override
  @SuppressWarnings("unchecked") // A is the class of this array's type.
  public final A slice(long from, long to) {
    return (A) of(type(), view.slice(from, to));
  }

  /** Copies a heap array of the same length, which may be reused as soon as this returns. */
  public final void copyFrom(H source) {
    copyFrom(source, 0, heapLength("source", source));
  }

  /** Copies {@code source[from]} up to, but without, {@code source[to]}. */
  public final void copyFrom(H source, int from, int to) {
    checkHeapRange("source", source, from, to);
    try (Call call = device().call()) {
      NativeDevice.upload(call.device(), source, from, call.span("array", this));
    }
  }

  /** Waits for earlier calls, and copies to a heap array of the same length. */
  public final void copyTo(H destination) {
    copyTo(destination, 0, heapLength("destination", destination));
  }

  /** Waits, and copies to {@code destination[from]} up to, but without, {@code destination[to]}. */
  public final void copyTo(H destination, int from, int to) {
    checkHeapRange("destination", destination, from, to);
    try (Call call = device().call()) {
      NativeDevice.download(call.device(), call.span("array", this), destination, from);
    }
  }

  /** Waits for earlier calls, and returns a copy on the heap. */
  public final H toArray() {
    if (length() > MAX_HEAP_LENGTH) {
      throw new IllegalStateException(
          "array: no heap array holds " + length() + " elements; copy it in slices");
    }
    H copy = heapClass.cast(Array.newInstance(type().primitive, (int) length()));
    copyTo(copy);
    return copy;
  }

  /** Returns an element's bits, the lowest {@code width} bytes of which count. */
  final long read(long index, int width) {
    ByteBuffer bytes = view.bytesWith(index);
    return bytes != null ? Mirror.get(bytes, (int) index * width, width) : readSlowly(index, width);
  }

  final void write(long index, int width, long bits) {
    ByteBuffer bytes = view.bytesWith(index);
    if (bytes != null) {
      Mirror.put(bytes, (int) index * width, width, bits);
    } else {
      writeSlowly(index, width, bits);
    }
  }

  private long readSlowly(long index, int width) {
    Mirror mirror = view.mirror(type());
    if (mirror != null) {
      return mirror.read(view.indexInWhole(index), width);
    }
    long[] bits = {0};
    element(index).copyTo(HostArray.ofBits(bits, 0, 1, type()));
    return bits[0];
  }

  private void writeSlowly(long index, int width, long bits) {
    Mirror mirror = view.mirror(type());
    if (mirror != null) {
      mirror.write(view.indexInWhole(index), width, bits);
    } else {
      element(index).copyFrom(HostArray.ofBits(new long[] {bits}, 0, 1, type()));
    }
  }

  private A element(long index) {
    return slice(Objects.checkIndex(index, length()), index + 1);
  }

  @Override
  final Number boxed(long index) {
    return (Number) Array.get(element(index).toArray(), 0);
  }

  // The cast stops a caller with raw types, who could otherwise hand the natives any object.
  private int heapLength(String name, H heap) {
    return Array.getLength(heapClass.cast(Checks.notNull(name, heap)));
  }

  private void checkHeapRange(String name, H heap, int from, int to) {
    Objects.checkFromToIndex(from, to, heapLength(name, heap));
    Checks.hasLength(name, to - from, length());
  }
}

package io.upsweep;

import io.upsweep.internal.NativeHost;
import java.nio.ByteBuffer;

/**
 * Host memory that a GPU copies at the full speed of the bus, with no work for the CPU. {@link
 * Device#pinned} makes it, and any device can copy it.
 */
public final class PinnedArray extends HostArray implements AutoCloseable {
  final PinnedMemory memory;
  private final boolean isSlice;

  PinnedArray(PinnedMemory memory, Type type, long length) {
    this(memory, new NativeHost(null, memory.address, length, type.code), type, false);
  }

  private PinnedArray(PinnedMemory memory, NativeHost place, Type type, boolean isSlice) {
    super(place, type, false, memory);
    this.memory = memory;
    this.isSlice = isSlice;
  }

  /** Returns a view of a part, which needs no closing and dies with this array. */
  @Override
  public PinnedArray slice(long from, long to) {
    return new PinnedArray(memory, part(from, to), type(), true);
  }

  /**
   * Returns a view of the bytes, in native order, through which Java reads and writes the elements:
   * {@code buffer().asFloatBuffer()}. Once the array is closed, the view holds zeros.
   *
   * @throws IllegalStateException if there are 2 GiB or more; view a slice at a time
   */
  public ByteBuffer buffer() {
    long bytes = length() * type().bytes();
    if (bytes > Integer.MAX_VALUE) {
      throw new IllegalStateException(
          "array: no buffer holds " + bytes + " bytes; view it in slices");
    }
    return memory.buffer(place.start(), (int) bytes);
  }

  /** Returns the address of the first element, which is valid until the array is closed. */
  public long address() {
    if (isClosed()) {
      throw Checks.closed("array");
    }
    return place.start();
  }

  /** Returns whether this array, or the one that it is a slice of, has been closed. */
  public boolean isClosed() {
    return memory.isClosed();
  }

  /** Frees the memory once no call is using it. Closing a slice, or closing again, does nothing. */
  @Override
  public void close() {
    if (!isSlice) {
      memory.close();
    }
  }
}

package io.upsweep;

import io.upsweep.internal.NativeDevice;
import io.upsweep.internal.NativeHost;
import io.upsweep.internal.NativeMemory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Host memory that a GPU copies at the full speed of the bus, with no work for the CPU. {@link
 * Device#pinned} makes it, and any device can copy it.
 */
public final class PinnedArray extends HostArray implements AutoCloseable {
  private static final Map<WeakReference<ByteBuffer>, CountedMemory> LOANS =
      new ConcurrentHashMap<>();

  final CountedMemory memory;
  private final boolean isSlice;

  /** Kept reachable, or a fork could be reclaimed first, and its parent would not close this. */
  private final Device device;

  private PinnedArray(
      Device device, CountedMemory memory, NativeHost place, Type type, boolean isSlice) {
    super(place, type, false, memory);
    this.device = device;
    this.memory = memory;
    this.isSlice = isSlice;
  }

  /** Takes ownership of {@code handle}. */
  static PinnedArray of(long handle, Device device, Type type, long length) {
    // First, because another thread may close the memory with its scope as soon as it is entered.
    NativeHost place =
        new NativeHost(null, NativeMemory.addressOfPinned(handle), length, type.code);
    CountedMemory memory = new CountedMemory(handle, device.queue.ledger, length * type.bytes());
    return new PinnedArray(device, memory, place, type, false);
  }

  /** Returns a view of a part, which needs no closing and dies with this array. */
  @Override
  public PinnedArray slice(long from, long to) {
    return new PinnedArray(device, memory, part(from, to), type(), true);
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
    ByteBuffer buffer =
        bytes == 0
            ? ByteBuffer.allocateDirect(0)
            : NativeMemory.newBuffer(place.start(), (int) bytes);
    memory.during("array", () -> lendTo(buffer));
    return buffer.order(ByteOrder.nativeOrder());
  }

  /**
   * Returns the address of the first element, which is valid until the array is closed. The garbage
   * collector no longer frees the array.
   */
  public long address() {
    if (isClosed()) {
      throw Checks.closed("array");
    }
    memory.count.keep(this);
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

  /** Lets go of the arrays of dropped buffers at once, and counts the other buffers. */
  static int buffersInUse() {
    LOANS.keySet().removeIf(borrower -> borrower.refersTo(null));
    return LOANS.size();
  }

  /** A buffer cannot be revoked: while it is reachable, so is the array, and its addresses stay. */
  private void lendTo(ByteBuffer buffer) {
    long addresses = NativeMemory.keepAddresses(memory.handle);
    WeakReference<ByteBuffer> borrower = new WeakReference<>(buffer);
    LOANS.put(borrower, memory);
    Reclaimer.CLEANER.register(
        buffer,
        () -> {
          LOANS.remove(borrower);
          NativeDevice.free(addresses);
        });
  }
}

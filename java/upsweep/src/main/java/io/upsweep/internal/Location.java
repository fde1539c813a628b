package io.upsweep.internal;

/**
 * Where a {@code jcuda.Pointer} points, in the form that native code reads.
 *
 * @param holder a primitive array or a direct buffer; null for an address
 * @param offset bytes into the holder, or the address
 * @param bytes from there to the holder's end
 * @param readOnly whether the holder is a read-only buffer
 */
public record Location(Object holder, long offset, long bytes, boolean readOnly) {
  static Location at(long address) {
    return new Location(null, address, 0, false);
  }

  /** An offset outside the holder leaves no bytes, so every use of it is an overrun. */
  static Location in(Object holder, long capacity, long offset, boolean readOnly) {
    return offset < 0 || offset > capacity
        ? new Location(holder, 0, 0, readOnly)
        : new Location(holder, offset, capacity - offset, readOnly);
  }
}

package io.upsweep;

/** An array of {@code short} in a device's memory. */
public final class ShortArray extends TypedArray<short[], ShortArray> {
  ShortArray(View view) {
    super(Type.SHORT, short[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public short get(long index) {
    return (short) read(index, Short.BYTES);
  }

  /** Writes one element. */
  public void set(long index, short value) {
    write(index, Short.BYTES, value);
  }
}

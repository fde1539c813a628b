package io.upsweep;

/** An array of {@code short} in a device's memory. */
public final class ShortArray extends TypedArray<short[], ShortArray> {
  ShortArray(View view) {
    super(Type.SHORT, short[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public short get(long index) {
    return element(index).toArray()[0];
  }

  /** Writes one element. */
  public void set(long index, short value) {
    element(index).copyFrom(new short[] {value});
  }
}

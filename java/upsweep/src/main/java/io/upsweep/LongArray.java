package io.upsweep;

/** An array of {@code long} in a device's memory. */
public final class LongArray extends TypedArray<long[], LongArray> {
  LongArray(View view) {
    super(Type.LONG, long[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public long get(long index) {
    return read(index, Long.BYTES);
  }

  /** Writes one element. */
  public void set(long index, long value) {
    write(index, Long.BYTES, value);
  }
}

package io.upsweep;

/** An array of {@code int} in a device's memory. */
public final class IntArray extends TypedArray<int[], IntArray> {
  IntArray(View view) {
    super(Type.INT, int[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public int get(long index) {
    return (int) read(index, Integer.BYTES);
  }

  /** Writes one element. */
  public void set(long index, int value) {
    write(index, Integer.BYTES, value);
  }
}

package io.upsweep;

/** An array of {@code float} in a device's memory. */
public final class FloatArray extends TypedArray<float[], FloatArray> {
  FloatArray(View view) {
    super(Type.FLOAT, float[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public float get(long index) {
    return Float.intBitsToFloat((int) read(index, Float.BYTES));
  }

  /** Writes one element. */
  public void set(long index, float value) {
    write(index, Float.BYTES, Float.floatToRawIntBits(value));
  }
}

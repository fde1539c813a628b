package io.upsweep;

/** An array of {@code float} in a device's memory. */
public final class FloatArray extends TypedArray<float[], FloatArray> {
  FloatArray(View view) {
    super(Type.FLOAT, float[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public float get(long index) {
    return element(index).toArray()[0];
  }

  /** Writes one element. */
  public void set(long index, float value) {
    element(index).copyFrom(new float[] {value});
  }
}

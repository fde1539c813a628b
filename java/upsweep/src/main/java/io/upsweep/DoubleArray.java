package io.upsweep;

/** An array of {@code double} in a device's memory. */
public final class DoubleArray extends TypedArray<double[], DoubleArray> {
  DoubleArray(View view) {
    super(Type.DOUBLE, double[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public double get(long index) {
    return element(index).toArray()[0];
  }

  /** Writes one element. */
  public void set(long index, double value) {
    element(index).copyFrom(new double[] {value});
  }
}

package io.upsweep;

/** An array of {@code double} in a device's memory. */
public final class DoubleArray extends TypedArray<double[], DoubleArray> {
  DoubleArray(View view) {
    super(Type.DOUBLE, double[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public double get(long index) {
    return Double.longBitsToDouble(read(index, Double.BYTES));
  }

  /** Writes one element. */
  public void set(long index, double value) {
    write(index, Double.BYTES, Double.doubleToRawLongBits(value));
  }
}

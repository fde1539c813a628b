package io.upsweep;

/** An array of {@code byte} in a device's memory. */
public final class ByteArray extends TypedArray<byte[], ByteArray> {
  ByteArray(View view) {
    super(Type.BYTE, byte[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public byte get(long index) {
    return element(index).toArray()[0];
  }

  /** Writes one element. */
  public void set(long index, byte value) {
    element(index).copyFrom(new byte[] {value});
  }
}

package io.upsweep;

/** An array of {@code byte} in a device's memory. */
public final class ByteArray extends TypedArray<byte[], ByteArray> {
  ByteArray(View view) {
    super(Type.BYTE, byte[].class, view);
  }

  /** Waits for earlier calls, and returns one element. */
  public byte get(long index) {
    return (byte) read(index, Byte.BYTES);
  }

  /** Writes one element. */
  public void set(long index, byte value) {
    write(index, Byte.BYTES, value);
  }
}

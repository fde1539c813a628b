package jcuda;

import io.upsweep.internal.PointerFields;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** A pointer to memory from CUDA, or into a Java array or buffer, which it aliases. */
public class Pointer extends NativePointerObject {
  // Read and written by name, as the real JCuda's are: see PointerFields.
  private long byteOffset;
  private Buffer buffer;
  private NativePointerObject[] pointers;

  /** The null pointer, until a call such as {@code cudaMalloc} fills it. */
  public Pointer() {}

  protected Pointer(long nativePointer) {
    super(nativePointer);
  }

  protected Pointer(Pointer other) {
    this(other, 0);
  }

  protected Pointer(Pointer other, long byteOffset) {
    super(other);
    this.buffer = other.buffer;
    this.pointers = other.pointers;
    this.byteOffset = other.byteOffset + byteOffset;
  }

  private Pointer(Buffer buffer, NativePointerObject[] pointers, long byteOffset) {
    this.buffer = buffer;
    this.pointers = pointers;
    this.byteOffset = byteOffset;
  }

  public static Pointer to(byte[] values) {
    return new Pointer(ByteBuffer.wrap(values), null, 0);
  }

  public static Pointer to(char[] values) {
    return new Pointer(CharBuffer.wrap(values), null, 0);
  }

  public static Pointer to(short[] values) {
    return new Pointer(ShortBuffer.wrap(values), null, 0);
  }

  public static Pointer to(int[] values) {
    return new Pointer(IntBuffer.wrap(values), null, 0);
  }

  public static Pointer to(long[] values) {
    return new Pointer(LongBuffer.wrap(values), null, 0);
  }

  public static Pointer to(float[] values) {
    return new Pointer(FloatBuffer.wrap(values), null, 0);
  }

  public static Pointer to(double[] values) {
    return new Pointer(DoubleBuffer.wrap(values), null, 0);
  }

  /** Points to the start of a direct buffer, or of the array behind any other. */
  public static Pointer to(Buffer buffer) {
    return new Pointer(reachable(buffer), null, 0);
  }

  /** Points to a host array of these objects' addresses, offsets included. */
  public static Pointer to(NativePointerObject... pointers) {
    if (pointers == null) {
      throw new IllegalArgumentException("Pointer may not point to null objects");
    }
    return new Pointer(null, pointers, 0);
  }

  /** Points to the element at a buffer's position. Takes no {@code CharBuffer}. */
  public static Pointer toBuffer(Buffer buffer) {
    if (reachable(buffer) instanceof CharBuffer) {
      throw new IllegalArgumentException("toBuffer takes no CharBuffer");
    }
    long elementBytes = PointerFields.elementBytes(buffer);
    if (buffer.isDirect()) {
      return new Pointer(buffer.duplicate().clear(), null, buffer.position() * elementBytes);
    }
    Buffer whole = buffer instanceof ByteBuffer bytes ? ByteBuffer.wrap(bytes.array()) : buffer;
    return new Pointer(whole, null, (buffer.arrayOffset() + buffer.position()) * elementBytes);
  }

  /** Returns a new pointer this many bytes further on. Bounds are checked where it is used. */
  public Pointer withByteOffset(long byteOffset) {
    return new Pointer(this, byteOffset);
  }

  /**
   * Returns a view, in native byte order, of bytes that the host can reach: a byte array or buffer,
   * or the first 2 GiB of pinned or managed memory; else null. It ignores this pointer's offset,
   * and must not be used once the memory is freed.
   */
  public ByteBuffer getByteBuffer() {
    return buffer instanceof ByteBuffer bytes ? bytes.slice().order(ByteOrder.nativeOrder()) : null;
  }

  /** Returns a part of {@link #getByteBuffer()}, or null. */
  public ByteBuffer getByteBuffer(long byteOffset, long byteSize) {
    ByteBuffer whole = getByteBuffer();
    if (whole == null) {
      return null;
    }
    whole.limit(Math.toIntExact(byteOffset + byteSize)).position(Math.toIntExact(byteOffset));
    return whole.slice().order(ByteOrder.nativeOrder());
  }

  protected long getByteOffset() {
    return byteOffset;
  }

  @Override
  public String toString() {
    String target =
        buffer != null
            ? "buffer=" + buffer
            : "nativePointer=0x" + Long.toHexString(getNativePointer());
    return "Pointer[" + target + ",byteOffset=" + byteOffset + "]";
  }

  private static Buffer reachable(Buffer buffer) {
    if (buffer == null || !(buffer.isDirect() || buffer.hasArray())) {
      throw new IllegalArgumentException("the buffer must be direct or have a writable array");
    }
    return buffer;
  }
}

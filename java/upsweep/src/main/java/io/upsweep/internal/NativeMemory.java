package io.upsweep.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;

/** Host data, and memory and streams of other libraries, by the rules of {@link NativeDevice}. */
public final class NativeMemory {
  private NativeMemory() {}

  /** Returns the address of index 0 of a direct buffer. */
  public static native long addressOfBuffer(Buffer direct);

  /** Makes a buffer that owns nothing. */
  public static native ByteBuffer newBuffer(long address, int bytes);

  /** Throws if it can tell that the CPU cannot read the bytes, of which there is at least one. */
  public static native void checkReadable(long address, long bytes);

  /** Makes a pinned array of zeros. */
  public static native long pin(long device, int type, long length);

  /** Returns the address of a pinned array. */
  public static native long addressOfPinned(long pinned);

  /** Makes a handle that keeps a pinned array's addresses valid, but not its memory. */
  public static native long keepAddresses(long pinned);

  /** Makes a copy on the device. */
  public static native long copyOf(long device, NativeHost source);

  /** Copies to the device. */
  public static native void upload(long device, NativeHost source, NativeSpan destination);

  /** Copies from the device. */
  public static native void download(long device, NativeSpan source, NativeHost destination);

  /** Makes an array that owns nothing. */
  public static native long wrap(long device, long address, long length, int type);

  /** Returns the address of the first element. */
  public static native long addressOfArray(NativeSpan array);

  /** Opens a GPU on a stream of the caller's. */
  public static native long onStream(long stream);

  /** Returns the device's stream, or 0. */
  public static native long stream(long device);
}

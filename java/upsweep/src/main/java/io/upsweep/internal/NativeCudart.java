package io.upsweep.internal;

import java.util.function.IntConsumer;

/**
 * CUDA's runtime, or the host in its place. A failure is a {@link CodedFailure} that holds a {@code
 * cudaError}. Stream 0 is the default stream.
 */
public final class NativeCudart {
  // Kinds of memory.
  public static final int DEVICE = 0;
  public static final int MANAGED = 1;
  public static final int PINNED = 2;

  private NativeCudart() {}

  public static native String describe(int status);

  public static native int driverVersion();

  public static native int deviceCount();

  public static native String name(int device);

  public static native long totalBytes(int device);

  public static native int attribute(int which, int device);

  public static native void select(int device);

  public static native int selected();

  public static native long freeBytes();

  public static native int flags();

  public static native void setFlags(int flags);

  public static native void synchronize();

  public static native void reset();

  public static native long allocate(int kind, long bytes, int flags);

  public static native void release(int kind, long address);

  public static native long deviceAddress(long pinned);

  public static native void copy(
      Location to,
      long toPitch,
      Location from,
      long fromPitch,
      long width,
      long rows,
      int kind,
      long stream,
      boolean blocking);

  public static native void fill(
      Location to, long pitch, int value, long width, long rows, long stream, boolean blocking);

  public static native long createStream(int flags);

  public static native void destroyStream(long stream);

  public static native boolean streamIsDone(long stream);

  public static native void synchronizeStream(long stream);

  public static native void waitForEvent(long stream, long event);

  public static native void addCallback(long stream, IntConsumer statusConsumer);

  public static native void attach(long stream, long managed, long bytes, int flags);

  public static native long createEvent(int flags);

  public static native void destroyEvent(long event);

  public static native void recordEvent(long event, long stream);

  public static native boolean eventIsDone(long event);

  public static native void synchronizeEvent(long event);

  public static native float elapsedMilliseconds(long start, long end);
}

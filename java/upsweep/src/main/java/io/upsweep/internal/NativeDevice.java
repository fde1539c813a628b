package io.upsweep.internal;

/**
 * Devices and their arrays. Each {@code long} that stands for an object is a handle, which the
 * caller keeps alive during the call. Heap arrays are of the right type and long enough.
 */
public final class NativeDevice {
  private NativeDevice() {}

  /** Opens the first usable GPU, else the CPU. */
  public static native long best();

  /** Opens the CPU. */
  public static native long cpu();

  /** Opens a GPU. */
  public static native long cuda(int ordinal);

  /** Opens another stream. */
  public static native long fork(long device);

  /** Frees a handle of any kind. */
  public static native void free(long handle);

  /** Returns whether the device is a GPU. */
  public static native boolean isGpu(long device);

  /** Returns the device's name. */
  public static native String name(long device);

  /** Writes the five counters. */
  public static native void counters(long device, long[] result);

  /** Returns the first counter. */
  public static native long bytesLive(long device);

  /** Returns the bytes live on all CPU devices together. */
  public static native long hostBytesLive();

  /** Waits for earlier calls. */
  public static native void synchronize(long device);

  /** Frees the scratch that matrices share. */
  public static native void trim(long device);

  /** Makes an array of zeros. */
  public static native long zeros(long device, int type, long length);

  /** Makes a copy of a heap array. */
  public static native long copyOf(long device, int type, Object heap);

  /** Fills {@code destination} from index {@code first} of a heap array on. */
  public static native void upload(long device, Object heap, int first, NativeSpan destination);

  /** Copies {@code source} to index {@code first} of a heap array on. */
  public static native void download(long device, NativeSpan source, Object heap, int first);

  /** Copies within the device. */
  public static native void copy(long device, NativeSpan source, NativeSpan destination);
}

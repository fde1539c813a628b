package io.upsweep.internal;

import java.io.IOException;
import java.util.function.DoublePredicate;

/**
 * Memory budgets, mapped files and streaming. A {@code plan} stands for its configuration, {@code
 * values} may be null, and {@code progress} must not throw.
 */
public final class NativeStreaming {
  private NativeStreaming() {}

  /** A negative number restores the default. */
  public static native void setMemoryBudget(long device, long bytes);

  /** Returns the budget, the live bytes and their peak. */
  public static native long[] memoryUse(long device);

  public static native long mapFile(byte[] path, int type, boolean writable) throws IOException;

  public static native long createFile(byte[] path, int type, long length) throws IOException;

  /** Returns the address and the number of elements. */
  public static native long[] extentOfFile(long mapped);

  public static native void sort(
      long[] devices,
      long pieceBytes,
      DoublePredicate progress,
      long plan,
      NativeHost keys,
      NativeHost values);

  public static native void scan(
      long[] devices, long pieceBytes, DoublePredicate progress, long plan, NativeHost data);

  public static native void reduce(
      long[] devices,
      long pieceBytes,
      DoublePredicate progress,
      long plan,
      NativeHost input,
      NativeHost result);

  public static native long compact(
      long[] devices,
      long pieceBytes,
      DoublePredicate progress,
      long plan,
      NativeHost input,
      NativeHost flags,
      NativeHost output);
}

package io.upsweep.internal;

/** Recordings, under the rules of {@link NativeDevice}. */
public final class NativeRecording {
  private NativeRecording() {}

  /** Runs {@code calls}, and returns their recording. */
  public static native long record(long device, Runnable calls);

  /** Makes the calls again. */
  public static native void replay(long recording);
}

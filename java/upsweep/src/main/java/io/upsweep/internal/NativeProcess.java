package io.upsweep.internal;

/** Settings and facts of the whole process. Call {@link Natives#require} first. */
public final class NativeProcess {
  private NativeProcess() {}

  static native void start(int preference);

  /** Caps the threads that one call uses. */
  public static native void setMaxThreads(int threads);

  /** Returns the threads that one call may use. */
  public static native int maxThreads();

  /** Returns whether the machine has a GPU, usable or not. */
  public static native boolean isGpuPresent();

  /** Returns whether some GPU can run this build. Starts none. */
  public static native boolean hasUsableGpu();

  /** Returns why some or all GPUs are unusable; empty if all are usable. */
  public static native String gpuProblem();
}

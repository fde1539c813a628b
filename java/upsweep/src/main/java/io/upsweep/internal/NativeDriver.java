package io.upsweep.internal;

/**
 * CUDA's contexts, modules and launches. A failure is a {@link CodedFailure} that holds a {@code
 * CUresult}; without a GPU every call fails. Handle 0 is no context, or the default stream.
 */
public final class NativeDriver {
  private NativeDriver() {}

  public static native void requireGpu();

  public static native void requireContext();

  public static native long createContext(int device, int flags);

  public static native long primaryContext(int device);

  public static native void destroyContext(long context);

  public static native long currentContext();

  public static native void setCurrentContext(long context);

  public static native void pushContext(long context);

  public static native long popContext();

  public static native long loadModule(byte[] image);

  public static native void unloadModule(long module);

  public static native long function(long module, byte[] symbol);

  /** Writes the address and the number of bytes. */
  public static native void variable(long module, byte[] symbol, long[] result);

  /** The shape is the blocks and the threads in x, y and z, and the shared bytes. */
  public static native void launch(long function, int[] shape, long stream, Location[] arguments);

  public static native void fillWords(Location to, int word, long count);
}

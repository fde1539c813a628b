package io.upsweep;

import io.upsweep.internal.NativeRecording;
import java.util.Set;

/**
 * A sequence of calls that is replayed as a whole: on a GPU, as one CUDA graph. {@link
 * Device#record} makes them.
 */
public final class Recording implements AutoCloseable {
  private static final ThreadLocal<Boolean> IN_PROGRESS = ThreadLocal.withInitial(() -> false);

  private final Handle handle;
  private final Handle[] arrays;

  private Recording(Handle handle, Set<Handle> arrays) {
    this.handle = handle;
    this.arrays = arrays.toArray(new Handle[0]);
  }

  static Recording of(Device device, Runnable calls) {
    Checks.notNull("calls", calls);
    refuse("another recording");
    try (Call call = device.call()) {
      Set<Handle> arrays = call.startRecording();
      long recording;
      IN_PROGRESS.set(true);
      try {
        recording = NativeRecording.record(call.device(), calls);
      } finally {
        IN_PROGRESS.remove();
        call.stopRecording();
      }
      if (device.isClosed()) {
        call.free(recording);
        throw Checks.closed("device");
      }
      // The natives keep what the calls themselves have freed.
      arrays.removeIf(array -> array.device == device && array.isFreed());
      return new Recording(call.adopt(recording), arrays);
    }
  }

  /** For work that Java does itself, and of which the natives therefore know nothing. */
  static void refuse(String what) {
    if (IN_PROGRESS.get()) {
      throw new IllegalStateException(what + " cannot be recorded");
    }
  }

  /**
   * Makes the calls again, without waiting. They have the same arrays and constants, and work on
   * what the arrays now hold. The Java code around them does not run again.
   *
   * @throws IllegalStateException if one of the arrays has been closed since the recording ended
   */
  public void replay() {
    try (Call call = handle.device.call()) {
      long recording = handle.admit("recording", handle.device);
      for (Handle array : arrays) {
        array.admit("a recorded array", handle.device);
        call.use(array);
      }
      NativeRecording.replay(recording);
    }
  }

  /** Frees the recording, after any replay in progress. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }
}

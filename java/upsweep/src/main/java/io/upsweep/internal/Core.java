package io.upsweep.internal;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.HostArray;
import io.upsweep.PinnedArray;
import io.upsweep.Type;
import java.lang.reflect.Constructor;
import java.util.function.Consumer;
import java.util.function.Function;

/** What Upsweep's other jars need from the package {@code io.upsweep} beyond its API. */
public interface Core {
  /** Returns the one implementation. Loads no natives. */
  static Core get() {
    return Instance.CORE;
  }

  /**
   * Runs a job on a stream of the one-liners' GPU. Returns false if that is still starting, or the
   * job failed on it, which must then have changed nothing.
   */
  boolean tryOnSharedGpu(Consumer<Device> job);

  /** Starts the one-liners' GPU in the background, unless that has been done. */
  void startSharedGpu();

  /** Runs a job on a stream of the one-liners' GPU, after waiting for it to start. */
  void onSharedGpu(Consumer<Device> job);

  /** Starts a daemon thread that the JVM's exit waits for, since it may be inside native code. */
  void inBackground(String name, Runnable work);

  /** Returns whether a device is a fork of another, or a fork of such a fork. */
  boolean isForkOf(Device device, Device ancestor);

  /** Takes two arrays of one device out of their scope, so that they last as long as the device. */
  void keep(DeviceArray array, PinnedArray pinned);

  /** Returns the device's one object of this type, which does not keep the device reachable. */
  <T> T companionOf(Device device, Class<T> type, Function<Device, T> maker);

  /** Unlike {@link DeviceArray#address}, the address is valid only while the array is reachable. */
  long addressOf(DeviceArray array);

  /** As {@link #addressOf(DeviceArray)}. */
  long addressOf(PinnedArray array);

  /**
   * Waits for the kernel just launched, a little more promptly than {@link Device#synchronize}, and
   * fills {@code report} from the device's pinned memory. The long behind that is the wait's own.
   */
  void waitForReport(Device device, long pinnedAddress, long[] report);

  /** Views a checked range of any primitive array as elements of a type of the same width. */
  HostArray view(Object array, int from, int to, Type type);

  /** Throws {@link IllegalStateException} if the calling thread is inside {@link Device#record}. */
  void refuseWhileRecording(String what);

  /** Logs a line on {@code io.upsweep}, once. */
  void log(boolean isWarning, String line);

  /** Sends later lines there instead, so that Upsweep never starts the JVM's logging. */
  void divertLog(Consumer<String> lines);

  /** Returns the session that the calling thread is in, or null. */
  Session currentSession();

  /** Begins a session. */
  Session openSession();

  /** A loop on the JVM's threads, in which {@code get} and {@code set} make no native call. */
  interface Session extends AutoCloseable {
    /** Runs a part of the loop on the calling thread. */
    void take(Runnable part);

    /** Once every part has ended: brings the arrays on GPUs up to date. */
    @Override
    void close();
  }

  /** Holds the implementation, which is not public. */
  final class Instance {
    private static final Core CORE = make();

    private Instance() {}

    private static Core make() {
      try {
        Constructor<?> maker = Class.forName("io.upsweep.Insides").getDeclaredConstructor();
        maker.setAccessible(true);
        return (Core) maker.newInstance();
      } catch (ReflectiveOperationException impossible) {
        throw new AssertionError(impossible);
      }
    }
  }
}

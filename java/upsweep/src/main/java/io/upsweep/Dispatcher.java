package io.upsweep;

import io.upsweep.internal.NativeProcess;
import io.upsweep.internal.Preference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs one-liners on the device that suits them, and on the CPU when the GPU cannot. */
final class Dispatcher {
  private static volatile Dispatcher shared;

  private final Preference preference;
  final DevicePool cpu = new DevicePool(Device.cpu(), Integer.MAX_VALUE);
  final SharedGpu gpu;

  Dispatcher(Preference preference, Supplier<Device> gpuOpener) {
    this.preference = preference;
    this.gpu = new SharedGpu(gpuOpener);
  }

  /** Not a holder class, which would turn a bad setting's message into a linkage error. */
  static Dispatcher shared() {
    if (shared == null) {
      synchronized (Dispatcher.class) {
        if (shared == null) {
          shared = new Dispatcher(Preference.get(), Dispatcher::openGpu);
        }
      }
    }
    return shared;
  }

  /** The job works in place, and changes nothing if it throws, short of PartlyWrittenException. */
  void run(Work work, long length, Consumer<Device> job) {
    boolean suitsGpu = work.suitsGpu(length, preference, NativeProcess.maxThreads());
    if (preference == Preference.CUDA) {
      DevicePool demanded = gpu.require();
      (suitsGpu ? demanded : cpu).run(job);
    } else if (!suitsGpu || !tryOnGpu(job)) {
      cpu.run(job);
    }
  }

  boolean tryOnGpu(Consumer<Device> job) {
    DevicePool ready = gpu.poll();
    if (ready == null) {
      return false;
    }
    try {
      ready.run(job);
      return true;
    } catch (OutOfMemoryException full) {
      Log.debug("A one-liner that did not fit the GPU ran on the CPU");
    } catch (PartlyWrittenException spoiled) {
      gpu.giveUp(spoiled);
      throw spoiled;
    } catch (UpsweepException failure) {
      gpu.giveUp(failure);
    }
    return false;
  }

  private static Device openGpu() {
    Device best = Device.best();
    if (!best.isGpu()) {
      best.close();
      throw new DeviceUnavailableException(Log.whyNoGpu());
    }
    return best;
  }
}

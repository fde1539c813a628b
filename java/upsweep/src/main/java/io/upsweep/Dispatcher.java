package io.upsweep;

import io.upsweep.internal.NativeProcess;
import io.upsweep.internal.Preference;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs one-liners on the device that suits them, and on the CPU when the GPU cannot. */
final class Dispatcher {
  private static final int LONG_CALL = 1 << 15;

  /** From here on, one call keeps every core busy. */
  private static final int HUGE_CALL = 1 << 22;

  private static volatile Dispatcher shared;

  private final Preference preference;
  final DevicePool cpu = new DevicePool(Device.cpu(), Integer.MAX_VALUE);
  final SharedGpu gpu;

  // More calls at once would finish no sooner. They would hold more scratch, and hold up the
  // garbage collector while they wait for a core. Short calls never wait behind much longer ones.
  private final Semaphore longTurns =
      new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors()), true);
  private final Semaphore hugeTurns = new Semaphore(2, true);
  private final AtomicLong lengthThatSuitedGpu = new AtomicLong();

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
      if (suitsGpu) {
        demanded.run(job);
        return;
      }
    } else if (suitsGpu && isGpuWorthwhile(length) && tryOnGpu(job)) {
      return;
    }
    runOnCpu(length, job);
  }

  /** Starting it takes a good part of a second, which an exit would have to wait for. */
  private boolean isGpuWorthwhile(long length) {
    return gpu.isWanted() || lengthThatSuitedGpu.addAndGet(length) >= HUGE_CALL;
  }

  private void runOnCpu(long length, Consumer<Device> job) {
    if (length < LONG_CALL) {
      cpu.run(job);
      return;
    }
    Semaphore turns = length < HUGE_CALL ? longTurns : hugeTurns;
    turns.acquireUninterruptibly();
    try {
      cpu.run(job);
    } finally {
      turns.release();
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

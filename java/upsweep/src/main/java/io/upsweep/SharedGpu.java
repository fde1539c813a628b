package io.upsweep;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** The one-liners' GPU, which takes a good part of a second to start and may be lost later. */
final class SharedGpu {
  /** Enough to keep the bus busy both ways; more would only hold more device memory. */
  private static final int MAX_BUSY = 4;

  private final Supplier<Device> opener;
  private final AtomicBoolean wanted = new AtomicBoolean();
  private volatile DevicePool pool;
  private volatile String status = "not started; enough work that suits it will";

  /** {@code opener} returns a GPU, or throws why there is none. */
  SharedGpu(Supplier<Device> opener) {
    this.opener = opener;
  }

  /** Returns null until the GPU is ready; the first call starts it in the background. */
  DevicePool poll() {
    if (!wanted.get() && !wanted.getAndSet(true)) {
      status = "starting";
      Threads.daemon("upsweep-gpu-start", () -> Threads.beforeExit(this::tryToStart)).start();
    }
    return pool;
  }

  /** Returns whether something has asked for the GPU already. */
  boolean isWanted() {
    return wanted.get() || pool != null;
  }

  /** Starts the GPU if need be, or throws why it cannot. */
  synchronized DevicePool require() {
    if (pool == null) {
      pool = new DevicePool(opener.get(), MAX_BUSY);
    }
    return pool;
  }

  /** After this, {@link #poll} returns null unless {@link #require} starts the GPU anew. */
  void giveUp(UpsweepException failure) {
    status = "given up: " + failure.getMessage();
    DevicePool lost = pool;
    pool = null;
    if (lost != null) {
      lost.closeIdle();
    }
    Log.warn("Upsweep's one-liners go on with the CPU: " + failure.getMessage());
  }

  @Override
  public String toString() {
    DevicePool ready = pool;
    return ready != null ? ready.toString() : status;
  }

  private void tryToStart() {
    try {
      require();
    } catch (UpsweepException failure) {
      status = "none: " + failure.getMessage();
    }
  }
}

package io.upsweep;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Forks of one device, so that each one-liner in progress has a stream and plans to itself. Their
 * scratch serves the next call; what exceeds a bound is freed shortly after.
 */
final class DevicePool {
  static final long MAX_IDLE_BYTES = 64L << 20;
  private static final int MAX_IDLE_DEVICES = 64;

  /** Long enough that a loop of large calls seldom pays for fresh scratch. */
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private record Idle(Device device, long bytes) {}

  private final Device root;
  private final Semaphore turns;

  // Guarded by this, which is never held during a call. The latest used is first.
  private final Deque<Idle> idle = new ArrayDeque<>();
  private long idleBytes;
  private long calls;
  private boolean sweepIsDue;

  /** Callers beyond {@code maxBusy} wait their turn. */
  DevicePool(Device root, int maxBusy) {
    this.root = unwatched(root);
    this.turns = new Semaphore(maxBusy, true);
  }

  void run(Consumer<Device> job) {
    turns.acquireUninterruptibly();
    try {
      Device device = take();
      try {
        job.accept(device);
      } catch (RuntimeException | Error failure) {
        device.close();
        throw failure;
      }
      giveBack(device);
    } finally {
      turns.release();
    }
  }

  void closeIdle() {
    List<Idle> taken;
    synchronized (this) {
      taken = List.copyOf(idle);
      idle.clear();
      idleBytes = 0;
    }
    taken.forEach(entry -> entry.device().close());
  }

  synchronized long calls() {
    return calls;
  }

  synchronized long idleBytes() {
    return idleBytes;
  }

  @Override
  public synchronized String toString() {
    return root + "; " + calls + " calls, " + idleBytes + " bytes of scratch kept";
  }

  private Device take() {
    synchronized (this) {
      Idle latest = idle.pollFirst();
      if (latest != null) {
        idleBytes -= latest.bytes();
        return latest.device();
      }
    }
    return unwatched(root.fork(true));
  }

  /** A pool is static, and the reclaimer's thread would keep its class loader alive through it. */
  private static Device unwatched(Device device) {
    device.queue.unwatch();
    return device;
  }

  private void giveBack(Device device) {
    long bytes = device.cachedBytes();
    synchronized (this) {
      calls++;
      idle.addFirst(new Idle(device, bytes));
      idleBytes += bytes;
      if (isOverBounds() && !sweepIsDue) {
        Threads.daemon("upsweep-sweeper", this::sweep).start();
        sweepIsDue = true;
      }
    }
  }

  private boolean isOverBounds() {
    return idleBytes > MAX_IDLE_BYTES || idle.size() > MAX_IDLE_DEVICES;
  }

  private void sweep() {
    LockSupport.parkNanos(GRACE_NANOS);
    Threads.beforeExit(this::closeSurplus);
  }

  private void closeSurplus() {
    for (Device surplus = takeSurplus(); surplus != null; surplus = takeSurplus()) {
      surplus.close();
    }
  }

  private synchronized Device takeSurplus() {
    if (!isOverBounds()) {
      sweepIsDue = false;
      return null;
    }
    Idle oldest = idle.removeLast();
    idleBytes -= oldest.bytes();
    return oldest.device();
  }
}

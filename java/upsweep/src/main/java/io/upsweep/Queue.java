package io.upsweep;

import io.upsweep.internal.NativeDevice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/** What stands behind a {@link Device}: the native device, its lock and all that it has made. */
final class Queue extends Resource {
  final long address;
  final Ledger ledger = new Ledger();

  /** Held for the length of a {@link Call}. */
  final ReentrantLock lock = new ReentrantLock();

  final PlanCache plans;
  private final Queue parent;
  private volatile boolean closed;

  // Guarded by the ledger. The counters are null until the native device is freed.
  private final Set<Queue> forks = new HashSet<>();
  private Counters lastCounters;

  /** Takes ownership of {@code address}. A fork is made with its parent's ledger locked. */
  Queue(Device owner, long address, Queue parent, boolean keepsLatestPlan) {
    super(owner, parent == null ? null : parent.ledger);
    this.address = address;
    this.parent = parent;
    this.plans = new PlanCache(address, keepsLatestPlan);
    if (parent != null) {
      parent.forks.add(this);
    }
  }

  boolean isClosed() {
    return closed;
  }

  Counters counters() {
    synchronized (ledger) {
      if (lastCounters != null) {
        return lastCounters;
      }
      long[] values = new long[5];
      NativeDevice.counters(address, values);
      return new Counters(values[0], values[1], values[2], values[3], values[4]);
    }
  }

  /** Runs {@code step} between calls, even if the device is closed. */
  void betweenCalls(Runnable step) {
    lock.lock();
    try {
      step.run();
    } finally {
      lock.unlock();
    }
  }

  /** Returns once every call that a fork, or a fork of a fork, had begun has ended. */
  void awaitCallsOfForks() {
    List<Queue> present;
    synchronized (ledger) {
      present = new ArrayList<>(forks);
    }
    for (Queue fork : present) {
      fork.betweenCalls(() -> {});
      fork.awaitCallsOfForks();
    }
  }

  @Override
  void release() {
    endCalls();
    ledger.closeAll();
    free();
  }

  /** What it made is reclaimed piece by piece, because pinned memory may still be in use. */
  @Override
  void releaseDropped() {
    endCalls();
    free();
  }

  private void endCalls() {
    closed = true;
    betweenCalls(plans::clear);
  }

  private void free() {
    synchronized (ledger) {
      if (lastCounters == null) {
        NativeDevice.trim(address);
        lastCounters = counters();
        NativeDevice.free(address);
      }
    }
    if (parent != null) {
      synchronized (parent.ledger) {
        parent.forks.remove(this);
      }
    }
  }
}

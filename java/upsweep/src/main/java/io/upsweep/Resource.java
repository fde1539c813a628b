package io.upsweep;

import java.lang.ref.Cleaner.Cleanable;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/**
 * The native side of something that the user holds, its owner. It is freed by {@link #close}, or by
 * the {@link Reclaimer} once the owner is unreachable, so it must never lead back to the owner.
 */
abstract class Resource extends WeakReference<Object> implements Owned {
  /** Null if no device closes this. */
  private final Ledger madeBy;

  private final Throwable origin = Reclaimer.TRACES_LEAKS ? new Throwable() : null;
  private volatile Cleanable cleanable;
  private volatile boolean isScoped;
  private volatile Object keptOwner;

  Resource(Object owner, Ledger madeBy) {
    super(owner);
    this.madeBy = madeBy;
  }

  /** The last step of making the owner. */
  final void register(Object owner) {
    cleanable = Reclaimer.watch(owner, this);
    isScoped = madeBy != null && madeBy.add(this);
    Reference.reachabilityFence(owner);
  }

  /** For an owner that has given out an address, whose use the garbage collector cannot see. */
  final void keep(Object owner) {
    keptOwner = owner;
  }

  /** From now on, only closing frees this. */
  final void unwatch() {
    Reclaimer.forget(this);
    cleanable.clean();
  }

  @Override
  public final void close() {
    release();
    retire();
  }

  final void reclaim() {
    if (!isScoped) {
      Reclaimer.report(origin);
    }
    releaseDropped();
    retire();
  }

  /** Frees the native side, on the terms of {@link Owned#close}. */
  abstract void release();

  void releaseDropped() {
    release();
  }

  private void retire() {
    if (madeBy != null) {
      madeBy.remove(this);
    }
    unwatch();
    keptOwner = null;
  }
}

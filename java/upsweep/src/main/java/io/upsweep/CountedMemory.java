package io.upsweep;

import io.upsweep.internal.NativeDevice;

/**
 * A native object that holds host memory. Any device may be using it, so the last user frees it.
 */
class CountedMemory implements Keeper {
  final long handle;

  // Guarded by this. Being open counts as a use.
  private int uses = 1;
  private boolean closed;

  /** Takes ownership of {@code handle}. */
  CountedMemory(long handle) {
    this.handle = handle;
  }

  @Override
  public final void during(String name, Runnable use) {
    begin(name);
    try {
      use.run();
    } finally {
      end();
    }
  }

  final synchronized boolean isClosed() {
    return closed;
  }

  void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    end();
  }

  final synchronized void begin(String name) {
    if (closed) {
      throw Checks.closed(name);
    }
    uses++;
  }

  final void end() {
    synchronized (this) {
      if (--uses > 0) {
        return;
      }
    }
    NativeDevice.free(handle);
  }
}

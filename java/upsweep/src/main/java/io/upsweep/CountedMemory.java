package io.upsweep;

import io.upsweep.internal.NativeDevice;
import java.lang.ref.Reference;

/**
 * A native object that holds host memory. Any device may be using it, so the last user frees it.
 */
final class CountedMemory implements Keeper {
  final long handle;
  final Count count;

  /** Takes ownership of {@code handle}. {@code madeBy} is null if no device closes it. */
  CountedMemory(long handle, Ledger madeBy) {
    this.handle = handle;
    this.count = new Count(this, madeBy, handle);
    count.register(this);
  }

  @Override
  public void during(String name, Runnable use) {
    count.begin(name);
    try {
      use.run();
    } finally {
      count.end();
      Reference.reachabilityFence(this);
    }
  }

  boolean isClosed() {
    boolean closed = count.isClosed();
    Reference.reachabilityFence(this);
    return closed;
  }

  void close() {
    count.close();
    Reference.reachabilityFence(this);
  }

  static final class Count extends Resource {
    private final long handle;

    // Written under this. Being open counts as a use.
    private int uses = 1;
    private volatile boolean closed;

    private Count(CountedMemory owner, Ledger madeBy, long handle) {
      super(owner, madeBy);
      this.handle = handle;
    }

    boolean isClosed() {
      return closed;
    }

    @Override
    void release() {
      synchronized (this) {
        if (closed) {
          return;
        }
        closed = true;
      }
      end();
    }

    private synchronized void begin(String name) {
      if (closed) {
        throw Checks.closed(name);
      }
      uses++;
    }

    private void end() {
      synchronized (this) {
        if (--uses > 0) {
          return;
        }
      }
      NativeDevice.free(handle);
    }
  }
}

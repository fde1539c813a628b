package io.upsweep;

import io.upsweep.internal.NativeDevice;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A native object that holds host memory. Any device may be using it, so the last user frees it.
 */
final class CountedMemory implements Keeper {
  private static final AtomicLong PINNED_BYTES = new AtomicLong();

  final long handle;
  final Count count;

  /** Takes ownership of {@code handle}. {@code madeBy} is null if no device closes it. */
  CountedMemory(long handle, Ledger madeBy, long pinnedBytes) {
    this.handle = handle;
    this.count = new Count(this, madeBy, handle, pinnedBytes);
    count.register(this);
  }

  /** Returns what the pinned arrays of all devices hold, which is in no device's budget. */
  static long pinnedBytes() {
    return PINNED_BYTES.get();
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
    private final long pinnedBytes;

    // Written under this. Being open counts as a use.
    private int uses = 1;
    private volatile boolean closed;

    private Count(CountedMemory owner, Ledger madeBy, long handle, long pinnedBytes) {
      super(owner, madeBy);
      this.handle = handle;
      this.pinnedBytes = pinnedBytes;
      PINNED_BYTES.addAndGet(pinnedBytes);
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
      PINNED_BYTES.addAndGet(-pinnedBytes);
    }
  }
}

package io.upsweep;

import io.upsweep.internal.NativeDevice;
import io.upsweep.internal.NativeMemory;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A native pinned array. Any device may be using it, so the last user frees it. */
final class PinnedMemory implements Keeper, Owned {
  private static final Cleaner BUFFERS = Cleaner.create();

  final long address;
  private final Ledger ledger;
  private final long handle;

  // Guarded by this. Being open counts as a use.
  private int uses = 1;
  private boolean closed;

  /** Takes ownership of {@code handle}. */
  PinnedMemory(Ledger ledger, long handle) {
    this.ledger = ledger;
    this.handle = handle;
    this.address = NativeMemory.addressOfPinned(handle);
  }

  @Override
  public void during(String name, Runnable use) {
    begin(name);
    try {
      use.run();
    } finally {
      end();
    }
  }

  /** A buffer cannot be revoked, so its addresses stay valid for as long as it is reachable. */
  ByteBuffer buffer(long start, int bytes) {
    begin("array");
    try {
      ByteBuffer buffer =
          bytes == 0 ? ByteBuffer.allocateDirect(0) : NativeMemory.newBuffer(start, bytes);
      long addresses = NativeMemory.keepAddresses(handle);
      BUFFERS.register(buffer, () -> NativeDevice.free(addresses));
      return buffer.order(ByteOrder.nativeOrder());
    } finally {
      end();
    }
  }

  synchronized boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    end();
    ledger.remove(this);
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

package io.upsweep;

import io.upsweep.internal.NativeDevice;
import io.upsweep.internal.NativeMemory;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A native pinned array. */
final class PinnedMemory extends CountedMemory implements Owned {
  private static final Cleaner BUFFERS = Cleaner.create();

  final long address;
  private final Ledger ledger;

  /** Takes ownership of {@code handle}. */
  PinnedMemory(Ledger ledger, long handle) {
    super(handle);
    this.ledger = ledger;
    this.address = NativeMemory.addressOfPinned(handle);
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

  @Override
  public void close() {
    super.close();
    ledger.remove(this);
  }
}

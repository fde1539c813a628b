package io.upsweep;

import io.upsweep.internal.NativeDevice;
import java.lang.ref.Reference;

/**
 * A native array, plan, matrix or recording, which can be closed or dropped at any moment.
 *
 * <p>Its address is read only inside a {@link Call}, after a look at {@code closed}. Closing sets
 * that first, and then waits out the call in progress on every device that may have looked before.
 * So a call either throws or finishes on live memory, and pays nothing but a volatile read. The
 * {@link Reclaimer} closes in the same way, so a handle need stay reachable only until that look.
 */
final class Handle {
  final Device device;
  final Box box;

  /** Takes ownership of {@code address}, in a call on {@code device}. */
  Handle(Device device, long address) {
    this.device = device;
    this.box = new Box(this, device.queue, address);
    box.register(this);
  }

  /** Returns the address for use in the call that is open on {@code user}. */
  long admit(String name, Device user) {
    if (user != device) {
      if (!user.isForkOf(device)) {
        throw new IllegalArgumentException(name + ": belongs to another device");
      }
      if (!box.usedByForks) {
        box.usedByForks = true; // Before the look below: closing does the two in the other order.
      }
    }
    if (isClosed()) {
      throw Checks.closed(name);
    }
    return box.address;
  }

  boolean isClosed() {
    boolean closed = box.closed;
    Reference.reachabilityFence(this);
    return closed;
  }

  /** Only for use in a call on {@link #device}. */
  boolean isFreed() {
    return box.uses == 0;
  }

  void close() {
    box.close();
    Reference.reachabilityFence(this);
  }

  /** Keeps the memory until {@link #unpin}, even if this is closed meanwhile. */
  void pin() {
    Call call = device.call();
    try (call) {
      admit("array", device);
      box.uses++;
    }
  }

  void unpin() {
    box.queue.betweenCalls(box::endUse);
  }

  static final class Box extends Resource {
    private final Queue queue;
    private final long address;
    private volatile boolean closed;
    private volatile boolean usedByForks;

    // Guarded by the queue's lock.
    private boolean isReleased;
    private int uses = 1;

    private Box(Handle owner, Queue queue, long address) {
      super(owner, queue.ledger);
      this.queue = queue;
      this.address = address;
    }

    @Override
    void release() {
      closed = true;
      if (usedByForks) {
        queue.awaitCallsOfForks();
      }
      queue.betweenCalls(this::endOwnersUse);
    }

    private void endOwnersUse() {
      if (!isReleased) {
        isReleased = true;
        endUse();
      }
    }

    private void endUse() {
      if (--uses == 0) {
        NativeDevice.free(address);
      }
    }
  }
}

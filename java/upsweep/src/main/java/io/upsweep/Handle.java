package io.upsweep;

/**
 * A native array, plan or matrix, which can be closed at any moment.
 *
 * <p>Its address is read only inside a {@link Call}, after a look at {@code closed}. Closing sets
 * that first, and then waits out the call in progress on every device that may have looked before.
 * So a call either throws or finishes on live memory, and pays nothing but a volatile read.
 */
final class Handle implements Owned {
  final Device device;
  private final long address;
  private volatile boolean closed;
  private volatile boolean usedByForks;

  // Guarded by the device's call.
  private boolean isReleased;
  private int uses = 1;

  Handle(Device device, long address) {
    this.device = device;
    this.address = address;
  }

  /** Returns the address for use in the call that is open on {@code user}. */
  long admit(String name, Device user) {
    if (user != device) {
      if (!user.isForkOf(device)) {
        throw new IllegalArgumentException(name + ": belongs to another device");
      }
      if (!usedByForks) {
        usedByForks = true; // Before the look below: close() does the two in the other order.
      }
    }
    if (closed) {
      throw Checks.closed(name);
    }
    return address;
  }

  boolean isClosed() {
    return closed;
  }

  /** Only for use in a call on {@link #device}. */
  boolean isFreed() {
    return uses == 0;
  }

  @Override
  public void close() {
    closed = true;
    if (usedByForks) {
      device.awaitCallsOfForks();
    }
    try (Call call = device.callEvenIfClosed()) {
      if (!isReleased) {
        isReleased = true;
        endUse(call);
      }
    }
    device.ledger.remove(this);
  }

  /** Keeps the memory until {@link #unpin}, even if this is closed meanwhile. */
  void pin() {
    Call call = device.call();
    try (call) {
      admit("array", device);
      uses++;
    }
  }

  void unpin() {
    try (Call call = device.callEvenIfClosed()) {
      endUse(call);
    }
  }

  private void endUse(Call call) {
    if (--uses == 0) {
      call.free(address);
    }
  }
}

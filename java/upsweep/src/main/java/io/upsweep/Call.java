package io.upsweep;

import io.upsweep.internal.NativeDevice;
import io.upsweep.internal.NativeSpan;
import java.lang.ref.Reference;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The right to call into a device's natives, which one thread has at a time. What it hands out
 * stays valid until it is closed. Each device has one, used again for every call; calls nest only
 * inside a recording.
 */
final class Call implements AutoCloseable {
  private final Device device;
  private final long address;
  private final ReentrantLock lock;
  final PlanCache plans;

  /** The arrays that the recording in progress has used, or null. */
  private Set<Handle> recorded;

  Call(Device device, Queue queue) {
    this.device = device;
    this.address = queue.address;
    this.lock = queue.lock;
    this.plans = queue.plans;
  }

  Call open() {
    lock.lock();
    return this;
  }

  long device() {
    return address;
  }

  NativeSpan span(String name, DeviceArray array) {
    NativeSpan span = Checks.notNull(name, array).view.admit(name, device);
    use(array.view.handle);
    return span;
  }

  /** Tells the recording in progress, if any, that a replay will touch this array. */
  void use(Handle array) {
    if (recorded != null) {
      recorded.add(array);
    }
  }

  /** Returns a set that collects the arrays of all calls until {@link #stopRecording}. */
  Set<Handle> startRecording() {
    recorded = new HashSet<>();
    return recorded;
  }

  void stopRecording() {
    recorded = null;
  }

  /** Takes ownership of a native object that this call made. */
  Handle adopt(long made) {
    return new Handle(device, made);
  }

  void free(long made) {
    NativeDevice.free(made);
  }

  @Override
  public void close() {
    try {
      plans.settle();
    } finally {
      lock.unlock();
      Reference.reachabilityFence(device);
    }
  }
}

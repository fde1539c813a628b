package io.upsweep;

import io.upsweep.internal.NativeDevice;
import java.util.ArrayList;
import java.util.List;

/** One device's plans for one-call forms, latest first. Used only inside a {@link Call}. */
final class PlanCache {
  static final int MAX_PLANS = 32;
  static final long MAX_BYTES = 256L << 20;

  private static final class Entry {
    final Configuration<?> configuration;
    final long plan;
    long bytes;

    Entry(Configuration<?> configuration, long plan) {
      this.configuration = configuration;
      this.plan = plan;
    }
  }

  private final long device;

  /** Spares the latest plan whatever its size, for an owner that bounds memory itself. */
  private final boolean keepsLatest;

  private final List<Entry> entries = new ArrayList<>();
  private long bytes;

  // Nothing else allocates on the device during a call, so what it gains is the plan's scratch.
  private Entry inUse;
  private long bytesLiveBefore;

  PlanCache(long device, boolean keepsLatest) {
    this.device = device;
    this.keepsLatest = keepsLatest;
  }

  /** Returns a plan that is valid until the end of the call. One per call. */
  long borrow(Configuration<?> configuration) {
    bytesLiveBefore = NativeDevice.bytesLive(device);
    int place = 0;
    while (place < entries.size() && !entries.get(place).configuration.equals(configuration)) {
      place++;
    }
    if (place == entries.size()) {
      entries.add(0, new Entry(configuration, configuration.makeNative(device, 0)));
    } else if (place > 0) {
      entries.add(0, entries.remove(place));
    }
    inUse = entries.get(0);
    return inUse.plan;
  }

  /** Books what the borrowed plan, if any, has grown by, and evicts down to the bounds. */
  void settle() {
    if (inUse == null) {
      return;
    }
    long growth = NativeDevice.bytesLive(device) - bytesLiveBefore;
    inUse.bytes += growth;
    bytes += growth;
    if (inUse.bytes > MAX_BYTES && !keepsLatest) {
      evict(0); // It would otherwise push out all the others, and then go itself.
    }
    inUse = null;
    while (entries.size() > MAX_PLANS || (bytes > MAX_BYTES && entries.size() > 1)) {
      evict(entries.size() - 1);
    }
  }

  void clear() {
    while (!entries.isEmpty()) {
      evict(entries.size() - 1);
    }
  }

  int size() {
    return entries.size();
  }

  long bytes() {
    return bytes;
  }

  private void evict(int place) {
    Entry entry = entries.remove(place);
    bytes -= entry.bytes;
    NativeDevice.free(entry.plan);
  }
}

package io.upsweep;

import io.upsweep.internal.NativePlans;

/** Runs a {@link TopK}. */
public final class TopKPlan extends Plan {
  TopKPlan(Device device, TopK topK, Handle handle) {
    super(device, topK, handle);
  }

  /** Takes at least {@code k} keys. Each output has {@code k} elements, and overlaps nothing. */
  public void run(DeviceArray keys, DeviceArray topKeys, DeviceArray indices) {
    try (Call call = device().call()) {
      NativePlans.topK(
          address(call),
          call.span("keys", keys),
          call.span("top keys", topKeys),
          call.span("indices", indices));
    }
  }
}

package io.upsweep;

import io.upsweep.internal.NativePlans;

/** Runs an {@link Argsort}. */
public final class ArgsortPlan extends Plan {
  ArgsortPlan(Device device, Argsort argsort, Handle handle) {
    super(device, argsort, handle);
  }

  /** Writes one index for each key, and leaves the keys as they are. The two do not overlap. */
  public void run(DeviceArray keys, DeviceArray indices) {
    runWithRoom(
        call ->
            NativePlans.argsort(
                address(call), call.span("keys", keys), call.span("indices", indices)));
  }
}

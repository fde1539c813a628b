package io.upsweep;

import io.upsweep.internal.NativePlans;

/**
 * Runs a {@link Reduce}. An empty input gives the operator's identity. A float result has the same
 * bits on every run.
 */
public final class ReducePlan extends Plan {
  ReducePlan(Device device, Reduce reduce, Handle handle) {
    super(device, reduce, handle);
  }

  /** Writes the result to an array of one element, without waiting. */
  public void run(DeviceArray input, DeviceArray result) {
    try (Call call = device().call()) {
      NativePlans.reduce(address(call), call.span("input", input), call.span("result", result));
    }
  }

  /** Waits for the result, and returns it in the wrapper class of the element type. */
  public Number run(DeviceArray input) {
    try (DeviceArray result = device().zeros(configuration().type(), 1)) {
      run(input, result);
      return result.boxed(0);
    }
  }
}

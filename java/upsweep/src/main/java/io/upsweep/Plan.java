package io.upsweep;

import java.util.function.Consumer;

/**
 * A configuration with its kernels picked and its scratch reserved. A run within the planned
 * capacity allocates nothing; a longer one grows the plan. Runs are calls on the plan's device.
 */
public abstract class Plan implements AutoCloseable {
  private final Device device;
  private final Configuration<?> configuration;

  /** Null in a plan from {@link Device#cached}. */
  private final Handle handle;

  Plan(Device device, Configuration<?> configuration, Handle handle) {
    this.device = device;
    this.configuration = configuration;
    this.handle = handle;
  }

  /** Returns the device that this plan runs on. */
  public final Device device() {
    return device;
  }

  /** Returns what this plan computes. */
  public final Configuration<?> configuration() {
    return configuration;
  }

  /** Frees the scratch, after any run in progress. Closing again does nothing. */
  @Override
  public final void close() {
    if (handle != null) {
      handle.close();
    }
  }

  @Override
  public final String toString() {
    return configuration + " on " + device;
  }

  final long address(Call call) {
    return handle == null ? call.plans.borrow(configuration) : handle.admit("plan", device);
  }

  /** For a run whose scratch is as large as its data, and is reserved before anything changes. */
  final void runWithRoom(Consumer<Call> run) {
    Reclaimer.withRoom(
        () -> {
          try (Call call = device.call()) {
            run.accept(call);
            return null;
          }
        });
  }

  /** Gives {@code run} an array for its count, and waits for that. */
  final long awaitCount(Consumer<LongArray> run) {
    return device.awaitLong(run);
  }
}

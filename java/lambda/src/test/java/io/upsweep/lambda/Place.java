package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.internal.Preference;
import java.util.List;
import java.util.function.ToLongFunction;

/** Somewhere that a test's loops run, with no fall-back, and the device for its arrays. */
record Place(String name, Device device, ToLongFunction<Job> runner) implements AutoCloseable {
  static List<Place> all() {
    Device cpu = Device.cpu();
    return List.of(new Place("JVM", cpu, new Router(cpu)), generated());
  }

  /** Runs generated code: on the GPU, or else compiled for the host. */
  static Place generated() {
    Device best = Device.best();
    return best.isGpu()
        ? new Place("GPU", best, new Router(best, Preference.CUDA))
        : new Place("C++", best, job -> HostCpp.run(best, job));
  }

  static List<Device> devices() {
    Device best = Device.best();
    return best.isGpu() ? List.of(Device.cpu(), best) : List.of(best);
  }

  Loops loops() {
    return new Loops(runner);
  }

  @Override
  public void close() {
    device.close();
  }

  @Override
  public String toString() {
    return name;
  }
}

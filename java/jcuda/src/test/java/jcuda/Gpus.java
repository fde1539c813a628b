package jcuda;

import io.upsweep.Device;

/** Conditions for {@code @EnabledIf}. With the device setting {@code cuda}, no GPU is a failure. */
public final class Gpus {
  public static final String PRESENT = "jcuda.Gpus#isPresent";

  private Gpus() {}

  public static boolean isPresent() {
    try (Device best = Device.best()) {
      return best.isGpu();
    }
  }
}

package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertEquals;

/** Hot code on the JVM may throw one ready-made exception, without a message or a stack. */
final class Faults {
  private Faults() {}

  static boolean isReadyMade(Throwable thrown) {
    return thrown.getStackTrace().length == 0;
  }

  static void assertMessage(String expected, Throwable thrown) {
    assertEquals(isReadyMade(thrown) ? null : expected, thrown.getMessage());
  }
}

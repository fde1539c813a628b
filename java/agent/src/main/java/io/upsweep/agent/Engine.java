package io.upsweep.agent;

import java.util.OptionalLong;

/** The part of the agent that needs Upsweep or ASM. A site names a call for the report. */
public interface Engine {
  /** Shorter sorts, prefixes and loops are not worth a look. */
  int MIN_LENGTH = 4096;

  /** Returns the class with {@link Hooks} before its calls, or null if it has none. */
  byte[] rewrite(byte[] classFile);

  /** Works on a valid range, or returns false, and the JDK's call must do so. */
  boolean take(ArrayCall call, Object array, int from, int to, String site);

  /** Returns what is to run a site's loops, whose lambda captures so many values. */
  Runner runnerFor(Site site, int capturedCount);

  /** Takes those of one site's loops that it can and should. */
  interface Runner {
    /** Runs a loop and returns its sum, or 0; or returns nothing, with nothing changed. */
    OptionalLong run(Loop loop);
  }
}

package io.upsweep;

import io.upsweep.internal.Natives;
import io.upsweep.internal.Preference;
import java.util.concurrent.atomic.AtomicLong;

/** Decides whether a one-liner does without the natives. */
final class PlainJava {
  /** About what it takes to unpack and load them. */
  private static final long LOADING_NANOS = 64_000_000;

  /** What calls have lost so far for want of the natives. */
  private static final AtomicLong LOST_NANOS = new AtomicLong();

  private PlainJava() {}

  static boolean takes(Work work, int length) {
    Preference preference = Preference.get();
    if (work.suitsPlainJava(length, preference)) {
      return true;
    }
    if (preference == Preference.CUDA || Natives.areLoaded()) {
      return false;
    }
    // A program with little to do never pays for loading, and no other pays more than twice.
    if (!work.rounds() && LOST_NANOS.addAndGet((long) length * work.plainNanos) < LOADING_NANOS) {
      return true;
    }
    if (Natives.areAvailable()) {
      return false;
    }
    Log.warn("Upsweep's one-liners use plain Java. " + Natives.problem());
    return true;
  }
}

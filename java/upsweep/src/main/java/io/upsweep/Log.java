package io.upsweep;

import io.upsweep.internal.NativeProcess;
import io.upsweep.internal.Preference;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Says what was chosen and why, on the logger {@code io.upsweep}; each line once. */
final class Log {
  private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

  /** If set, it gets the lines, and the JVM's logging is never started. */
  static volatile Consumer<String> diversion;

  private Log() {}

  /** Reports what {@link Device#best} found. */
  static void chose(Device device) {
    if (device.isGpu()) {
      debug("Upsweep runs on " + device);
      return;
    }
    String line = "Upsweep runs on " + device + ": " + whyNoGpu();
    boolean unusable = Preference.get() != Preference.CPU && NativeProcess.isGpuPresent();
    say(unusable ? Level.WARNING : Level.DEBUG, line);
  }

  /** Returns why {@link Device#best} gave the CPU. */
  static String whyNoGpu() {
    if (Preference.get() == Preference.CPU) {
      return "the device setting is cpu";
    }
    String problem = NativeProcess.gpuProblem();
    return problem.isEmpty() ? "no GPU would start; it may be full or in exclusive use" : problem;
  }

  static void debug(String line) {
    say(Level.DEBUG, line);
  }

  static void warn(String line) {
    say(Level.WARNING, line);
  }

  private static void say(Level level, String line) {
    if (!SAID.add(line)) {
      return;
    }
    if (diversion != null) {
      diversion.accept(line);
    } else {
      System.getLogger("io.upsweep").log(level, line);
    }
  }
}

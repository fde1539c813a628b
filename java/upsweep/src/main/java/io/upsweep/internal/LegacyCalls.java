package io.upsweep.internal;

import java.lang.System.Logger.Level;
import java.lang.reflect.Field;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/** The manners of JCuda and JCudpp: result codes, exceptions on request, and a log. */
public final class LegacyCalls {
  // Positions in jcuda.LogLevel, which this jar cannot name.
  private static final int LOG_ERROR = 1;
  private static final int LOG_TRACE = 5;

  private final Class<?> owner;
  private final IntFunction<String> codeNames;
  private final BiFunction<String, Throwable, RuntimeException> newException;
  private final boolean twoJcudas;

  private volatile boolean exceptionsEnabled;
  private volatile int logLevel = LOG_ERROR;

  /** {@code owner} is the class whose methods make the calls; the log bears its name. */
  public LegacyCalls(
      Class<?> owner,
      IntFunction<String> codeNames,
      BiFunction<String, Throwable, RuntimeException> newException) {
    this.owner = owner;
    this.codeNames = codeNames;
    this.newException = newException;
    // Each of these classes is in one JCuda only.
    twoJcudas =
        owner.getResource("/jcuda/runtime/RuntimeCalls.class") != null
            && owner.getResource("/jcuda/LibUtils.class") != null;
  }

  /** Returns an argument of the call that {@link #run} is making, unless it is null. */
  public static <T> T given(T argument, String name) {
    if (argument == null) {
      throw new NullArgument(name);
    }
    return argument;
  }

  /** Returns the name of the public constant of {@code type} that has this value. */
  public static String nameOf(Class<?> type, int value) {
    try {
      for (Field constant : type.getFields()) {
        if (constant.getInt(null) == value) {
          return constant.getName();
        }
      }
    } catch (IllegalAccessException impossible) {
      throw new AssertionError(impossible);
    }
    return "INVALID " + type.getSimpleName() + ": " + value;
  }

  /** Loads the native library if need be, or throws why no call can work. */
  public void initialize() {
    if (twoJcudas) {
      throw newException.apply(
          "Both Upsweep's JCuda (io.upsweep:jcuda) and the real one (org.jcuda:jcuda) are on the"
              + " class path, and their classes have the same names. Remove one: to keep the real"
              + " one, exclude io.upsweep:jcuda from the dependency on io.upsweep:jcudpp.",
          null);
    }
    Natives.require();
  }

  /** Makes every later code other than 0 an exception, or no longer. */
  public void setExceptionsEnabled(boolean enabled) {
    exceptionsEnabled = enabled;
  }

  /** Takes a {@code jcuda.LogLevel}. */
  public void setLogLevel(Enum<?> level) {
    logLevel = level.ordinal();
  }

  /** Makes a call, and returns 0 or the code of the {@link CodedFailure} that it threw. */
  public int run(String function, Runnable call) {
    initialize();
    if (logLevel >= LOG_TRACE) {
      log(Level.INFO, "Executing " + function);
    }
    try {
      call.run();
      return 0;
    } catch (NullArgument argument) {
      throw new NullPointerException(
          "Parameter '" + argument.getMessage() + "' is null for " + function);
    } catch (CodedFailure failure) {
      if (logLevel >= LOG_ERROR) {
        String name = codeNames.apply(failure.code());
        log(Level.ERROR, function + " failed with " + name + ": " + failure.getMessage());
      }
      return report(failure.code(), failure);
    }
  }

  /** Returns a code other than 0, or throws it if exceptions are enabled. */
  public int report(int code, Throwable cause) {
    if (exceptionsEnabled) {
      throw newException.apply(codeNames.apply(code), cause);
    }
    return code;
  }

  private void log(Level level, String message) {
    System.getLogger(owner.getName()).log(level, message);
  }

  private static final class NullArgument extends RuntimeException {
    private static final long serialVersionUID = 1;

    NullArgument(String name) {
      super(name, null, false, false);
    }
  }
}

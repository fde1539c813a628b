package io.upsweep.lambda.translate;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;

/**
 * A place where generated code can fail, and what the JVM would throw there.
 *
 * @param message null for none
 * @param trace from the place down to the lambda
 */
public record FaultSite(Constructor<?> maker, String message, List<StackTraceElement> trace) {
  /** Stands for the message that names the index and the length. */
  static final String OUT_OF_BOUNDS = "Index %d out of bounds for length %d";

  /** Finds the constructor that takes the message, or nothing if that is null. */
  static FaultSite of(Class<?> thrown, String message, List<StackTraceElement> trace) {
    try {
      Constructor<?> maker =
          message == null
              ? thrown.getDeclaredConstructor()
              : thrown.getDeclaredConstructor(
                  thrown == AssertionError.class ? Object.class : String.class);
      if (maker.trySetAccessible()) {
        return new FaultSite(maker, message, trace);
      }
    } catch (NoSuchMethodException other) {
      // Refused below.
    }
    throw new Untranslatable("throws a " + thrown.getSimpleName() + " that Upsweep cannot make");
  }

  /** Makes the exception, with the lambda's frames on top of the caller's. */
  public Throwable exception(long index, long length) {
    String text =
        OUT_OF_BOUNDS.equals(message)
            ? "Index " + index + " out of bounds for length " + length
            : message;
    try {
      Throwable thrown = (Throwable) (text == null ? maker.newInstance() : maker.newInstance(text));
      List<StackTraceElement> frames = new ArrayList<>(trace);
      frames.addAll(List.of(new Throwable().getStackTrace()));
      thrown.setStackTrace(frames.toArray(new StackTraceElement[0]));
      return thrown;
    } catch (ReflectiveOperationException failure) {
      return failure.getCause() != null ? failure.getCause() : failure;
    }
  }
}

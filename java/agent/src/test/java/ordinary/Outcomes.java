package ordinary;

import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** Prints what a call gave, in a form that is the same on every run. */
final class Outcomes {
  private Outcomes() {}

  static void print(String name, Callable<Object> call) {
    try {
      System.out.println(name + ": " + Arrays.deepHashCode(new Object[] {bitsOf(call.call())}));
    } catch (Exception thrown) {
      // The JDK wraps an exception in a copy of itself if it comes from another thread.
      Throwable first = thrown.getCause() == null ? thrown : thrown.getCause();
      System.out.println(name + ": " + first + " at " + first.getStackTrace()[0]);
    }
  }

  /** A hash code takes all NaNs for one. */
  private static Object bitsOf(Object result) {
    if (result instanceof float[] floats) {
      return IntStream.range(0, floats.length)
          .map(i -> Float.floatToRawIntBits(floats[i]))
          .toArray();
    }
    return result instanceof double[] doubles
        ? Arrays.stream(doubles).mapToLong(Double::doubleToRawLongBits).toArray()
        : result;
  }
}

package ordinary;

import java.util.Arrays;
import java.util.concurrent.Callable;

/** Prints what a call gave, in a form that is the same on every run. */
final class Outcomes {
  private Outcomes() {}

  static void print(String name, Callable<Object> call) {
    try {
      System.out.println(name + ": " + Arrays.deepHashCode(new Object[] {call.call()}));
    } catch (Exception thrown) {
      // The JDK wraps an exception in a copy of itself if it comes from another thread.
      Throwable first = thrown.getCause() == null ? thrown : thrown.getCause();
      System.out.println(name + ": " + first + " at " + first.getStackTrace()[0]);
    }
  }
}

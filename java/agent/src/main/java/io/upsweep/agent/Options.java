package io.upsweep.agent;

/**
 * What follows the {@code =} of {@code -javaagent}.
 *
 * @param report print at exit what was offloaded, and why the rest was not
 * @param inexactMath take loops that call {@code Math.sin} and its like
 * @param always take every call that can be matched, whether or not that is faster
 */
public record Options(boolean report, boolean inexactMath, boolean always) {
  static Options parse(String text) {
    boolean report = false;
    boolean inexactMath = false;
    boolean always = false;
    for (String option : (text == null ? "" : text).split(",")) {
      switch (option.strip()) {
        case "" -> {}
        case "report" -> report = true;
        case "inexact-math" -> inexactMath = true;
        case "always" -> always = true;
        default ->
            throw new IllegalArgumentException(
                "'" + option + "' is none of report, inexact-math and always");
      }
    }
    return new Options(report, inexactMath, always);
  }
}

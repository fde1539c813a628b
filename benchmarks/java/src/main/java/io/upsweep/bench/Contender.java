package io.upsweep.bench;

/**
 * One way to do a case's work.
 *
 * @param reset restores the input before each run, outside the timed part
 * @param run does the work, and waits for it
 */
record Contender(String name, Runnable reset, Runnable run) {
  Contender(String name, Runnable run) {
    this(name, () -> {}, run);
  }

  static String jdk(String way) {
    return "JDK " + Runtime.version().feature() + " " + way;
  }

  void play() {
    reset.run();
    run.run();
  }
}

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

  /** Upsweep on a device, whose calls only enqueue their work. */
  static Contender awaiting(Runnable synchronize, Runnable reset, Runnable run) {
    return new Contender("Upsweep", inTurn(reset, synchronize), inTurn(run, synchronize));
  }

  private static Runnable inTurn(Runnable first, Runnable second) {
    return () -> {
      first.run();
      second.run();
    };
  }

  static String jdk(String way) {
    return "JDK " + Runtime.version().feature() + " " + way;
  }

  /** Returns the microseconds of one run. */
  double play() {
    reset.run();
    long start = System.nanoTime();
    run.run();
    return (System.nanoTime() - start) / 1e3;
  }
}

package io.upsweep;

import java.util.concurrent.TimeUnit;

/** Background threads, which neither keep the JVM alive nor get cut off inside the GPU's driver. */
final class Threads {
  /** A driver that hangs must not hang the exit too. */
  private static final long EXIT_WAIT_MILLIS = TimeUnit.SECONDS.toMillis(10);

  private Threads() {}

  static Thread daemon(String name, Runnable body) {
    Thread thread = new Thread(null, body, name, 0, false);
    thread.setDaemon(true);
    return thread;
  }

  /**
   * Runs {@code body} as the calling thread's last act, unless the JVM is exiting. An exit that
   * begins meanwhile waits for it, because the process would unload the driver under it.
   */
  static void beforeExit(Runnable body) {
    Thread runner = Thread.currentThread();
    Thread hook = daemon("upsweep-exit", () -> join(runner));
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      return;
    }
    try {
      body.run();
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException exiting) {
        // The hook is running, and ends with this thread.
      }
    }
  }

  private static void join(Thread thread) {
    try {
      thread.join(EXIT_WAIT_MILLIS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

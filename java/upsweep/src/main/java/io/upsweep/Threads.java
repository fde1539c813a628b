package io.upsweep;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Background threads, which neither keep the JVM alive nor get cut off inside the GPU's driver. */
final class Threads {
  /** A driver that hangs must not hang the exit too. */
  private static final long EXIT_WAIT_SECONDS = 10;

  private Threads() {}

  static Thread daemon(String name, Runnable body) {
    Thread thread = new Thread(null, body, name, 0, false);
    thread.setDaemon(true);
    return thread;
  }

  /**
   * Runs {@code body} unless the JVM is exiting. An exit that begins meanwhile waits for it,
   * because the process would unload the driver under it.
   */
  static void beforeExit(Runnable body) {
    CountDownLatch done = new CountDownLatch(1);
    Thread hook = daemon("upsweep-exit", () -> await(done));
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      return;
    }
    try {
      body.run();
    } finally {
      done.countDown();
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException exiting) {
        // The hook is running, and now ends.
      }
    }
  }

  private static void await(CountDownLatch done) {
    try {
      done.await(EXIT_WAIT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

package io.upsweep.agent.engine;

import io.upsweep.agent.Report;
import io.upsweep.internal.Core;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Slow work that is done once: in the background, or by a caller who would rather wait. Every use
 * of Upsweep follows one.
 */
abstract class Preparation implements Runnable {
  private final Report report;
  private final AtomicBoolean isStarted = new AtomicBoolean();
  private volatile boolean isDone;
  private volatile String problem;

  Preparation(Report report) {
    this.report = report;
  }

  /** Returns why it failed, or null. */
  abstract String prepare();

  /** Returns once the work is done, on this thread or another. */
  @Override
  public final synchronized void run() {
    isStarted.set(true);
    if (!isDone) {
      try {
        // Logging reads its settings once, and the program may not have made them yet.
        Core.get().divertLog(report::note);
        problem = prepare();
      } catch (RuntimeException | LinkageError | VirtualMachineError trouble) {
        problem = trouble.toString();
      }
      isDone = true;
    }
  }

  /** Starts the work in the background if need be, and returns whether it has succeeded. */
  final boolean poll() {
    if (!isStarted.get() && !isStarted.getAndSet(true)) {
      try {
        Core.get().inBackground("upsweep-agent", this);
      } catch (RuntimeException | LinkageError | VirtualMachineError noThread) {
        problem = noThread.toString();
        isDone = true;
      }
    }
    return hasSucceeded();
  }

  final boolean hasSucceeded() {
    return isDone && problem == null;
  }

  /** Null unless the work has failed. */
  final String problem() {
    return problem;
  }
}

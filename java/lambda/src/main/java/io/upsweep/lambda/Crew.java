package io.upsweep.lambda;

import io.upsweep.internal.Core;
import io.upsweep.internal.NativeProcess;
import io.upsweep.internal.Natives;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/**
 * Runs numbered tasks, in rising order, on the calling thread and the common pool. The caller never
 * waits for a thread to wake: a short loop is over before the first helper arrives.
 */
final class Crew {
  /** About what it costs to park the caller and wake it again. */
  private static final long SPIN_NANOS = 50_000;

  private final Core.Session session;
  private final int tasks;
  private final IntConsumer task;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger vacancies;
  private final Semaphore finished = new Semaphore(0);

  private volatile int lowestFailed = Integer.MAX_VALUE;
  private Throwable failure;

  private Crew(Core.Session session, int threads, int tasks, IntConsumer task) {
    this.session = session;
    this.vacancies = new AtomicInteger(threads - 1);
    this.tasks = tasks;
    this.task = task;
  }

  /** Throws what the lowest failing task did, after all before it have run. */
  static void run(Core.Session session, int threads, int tasks, IntConsumer task) {
    Crew crew = new Crew(session, threads, tasks, task);
    crew.join();
    crew.await();
    if (crew.failure != null) {
      throw rethrow(crew.failure);
    }
  }

  static int threads() {
    return Natives.areAvailable()
        ? NativeProcess.maxThreads()
        : Runtime.getRuntime().availableProcessors();
  }

  /** Throws it as it is: a lambda in another language may throw a checked exception. */
  @SuppressWarnings("unchecked")
  static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }

  /** Each thread calls two more, so that none spends long on waking the others. */
  private void join() {
    for (int i = 0; i < 2 && next.get() < tasks - 1 && vacancies.getAndDecrement() > 0; i++) {
      ForkJoinPool.commonPool().execute(this::join);
    }
    session.take(this::work);
  }

  private void work() {
    int taken = 0;
    for (int number = next.getAndIncrement(); number < tasks; number = next.getAndIncrement()) {
      taken++;
      try {
        if (number < lowestFailed) {
          task.accept(number);
        }
      } catch (Throwable thrown) {
        fail(number, thrown);
      }
    }
    finished.release(taken);
  }

  private void await() {
    long start = System.nanoTime();
    while (finished.availablePermits() < tasks && System.nanoTime() - start < SPIN_NANOS) {
      Thread.onSpinWait();
    }
    finished.acquireUninterruptibly(tasks);
  }

  private synchronized void fail(int number, Throwable thrown) {
    if (number < lowestFailed) {
      lowestFailed = number;
      failure = thrown;
    }
  }
}

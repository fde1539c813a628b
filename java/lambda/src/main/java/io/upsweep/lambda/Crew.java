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
 * waits for a thread to wake, and wakes none for work that is over before they would arrive.
 */
final class Crew {
  /** About what it costs to wake threads, and to move the data into their caches. */
  static final long WAKING_NANOS = 15_000;

  /** The caller would otherwise often park for a helper's last chunk. */
  private static final long SPIN_NANOS = 50_000;

  private final Core.Session session;
  private final LambdaClass lambda;
  private final int tasks;
  private final IntConsumer task;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger vacancies;
  private final Semaphore finished = new Semaphore(0);

  private volatile int lowestFailed = Integer.MAX_VALUE;
  private Throwable failure;
  private long nanosAlone = -1;

  private Crew(Core.Session session, LambdaClass lambda, int threads, int tasks, IntConsumer task) {
    this.session = session;
    this.lambda = lambda;
    this.vacancies = new AtomicInteger(threads - 1);
    this.tasks = tasks;
    this.task = task;
  }

  /**
   * Throws what the lowest failing task did, after all before it have run.
   *
   * @param seemsShort whether the caller should begin alone, and see how fast it goes
   * @return about how many nanoseconds all tasks would take one thread, or -1 if it is not known
   */
  static long run(
      Core.Session session,
      LambdaClass lambda,
      int threads,
      int tasks,
      boolean seemsShort,
      IntConsumer task) {
    Crew crew = new Crew(session, lambda, threads, tasks, task);
    if (!seemsShort) {
      crew.callFirstHelpers();
    }
    session.take(() -> crew.lead(seemsShort));
    crew.await();
    if (crew.failure != null) {
      throw rethrow(crew.failure);
    }
    return crew.nanosAlone;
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

  private void callFirstHelpers() {
    if (!lambda.isInInitializer()) {
      callHelpers();
    }
  }

  /** Each thread calls two more, so that none spends long on waking the others. */
  private void callHelpers() {
    for (int i = 0; i < 2 && next.get() < tasks - 1 && vacancies.getAndDecrement() > 0; i++) {
      ForkJoinPool.commonPool().execute(this::help);
    }
  }

  private void help() {
    callHelpers();
    session.take(() -> work(tasks));
  }

  /** While alone, the caller looks at the clock after 1, 2, 4 and so on tasks. */
  private void lead(boolean isAlone) {
    long start = System.nanoTime();
    int done = 0;
    while (isAlone && done < tasks) {
      done += work(Math.max(1, done));
      if (System.nanoTime() - start > WAKING_NANOS) {
        callFirstHelpers();
        break;
      }
    }
    done += work(tasks);
    if (done > 0) {
      nanosAlone = (long) ((double) (System.nanoTime() - start) * tasks / done);
    }
  }

  /** Returns how many tasks it ran. */
  private int work(int most) {
    int taken = 0;
    for (; taken < most; taken++) {
      int number = next.getAndIncrement();
      if (number >= tasks) {
        break;
      }
      try {
        if (number < lowestFailed) {
          task.accept(number);
        }
      } catch (Throwable thrown) {
        fail(number, thrown);
      }
    }
    finished.release(taken);
    return taken;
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

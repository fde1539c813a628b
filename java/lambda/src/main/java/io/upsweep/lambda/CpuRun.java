package io.upsweep.lambda;

import io.upsweep.internal.Core;
import java.util.function.IntConsumer;

/**
 * A job on the JVM's threads. A fold's chunks depend on its length alone, so float sums have the
 * same bits whatever the number of threads.
 */
final class CpuRun {
  // Even a short loop is cut up, because each of its iterations may take long.
  private static final int CHUNKS_PER_THREAD = 8;
  private static final int MIN_CHUNKS_OF_FOLD = 64;

  private static final int MAX_CHUNKS = 4096;
  private static final int USUAL_CHUNK = 1 << 16;
  private static final int MAX_CHUNK = 1 << 30;

  /** Threads that come for a new chunk more often than this mostly wait for each other. */
  private static final int MIN_CHUNK_NANOS = 4000;

  private final Job job;
  private final Serial serial;
  private final Core.Session session;
  private final int threads = Crew.threads();
  private final int chunk;
  private final int chunks;

  private CpuRun(Job job, Core.Session session) {
    this.job = job;
    this.serial = job.owner().serial();
    this.session = session;
    int fewest = job.operator() == null ? chunksToBalance() : MIN_CHUNKS_OF_FOLD;
    long wanted = Math.max(fewest, Math.min(MAX_CHUNKS, job.count() / USUAL_CHUNK));
    this.chunk = (int) Math.min(MAX_CHUNK, (job.count() - 1) / wanted + 1);
    this.chunks = Math.toIntExact((job.count() - 1) / chunk + 1);
  }

  /** Runs a job that is not empty, and returns a reduction's bits. */
  static long run(Job job) {
    Core.Session outer = Core.get().currentSession();
    if (outer != null) {
      return new CpuRun(job, outer).run();
    }
    try (Core.Session session = Core.get().openSession()) {
      return new CpuRun(job, session).run();
    }
  }

  private long run() {
    switch (job.form()) {
      case REDUCE -> {
        return runningTotals(chunks)[chunks];
      }
      case SCAN -> {
        Long[] carries = runningTotals(chunks - 1);
        forChunks(chunks, k -> serial.scan(job, firstOf(k), countOf(k), carries[k]));
      }
      default -> forChunks(chunks, k -> serial.forEach(job, firstOf(k), countOf(k)));
    }
    return 0;
  }

  /** Element k is the total of the initial value, if any, and the chunks before number k. */
  private Long[] runningTotals(int count) {
    Long[] totals = new Long[count + 1];
    totals[0] = job.initial();
    forChunks(count, k -> totals[k + 1] = serial.fold(job, firstOf(k), countOf(k)));
    session.take(
        () -> {
          for (int k = totals[0] == null ? 1 : 0; k < count; k++) {
            totals[k + 1] = serial.combine(job.operator(), totals[k], totals[k + 1]);
          }
        });
    return totals;
  }

  private void forChunks(int count, IntConsumer task) {
    boolean seemsShort = expectedNanos() < Crew.WAKING_NANOS;
    long nanos = Crew.run(session, job.owner(), threads, count, seemsShort, task);
    if (nanos >= 0) {
      job.owner().nanosEach = (float) nanos / job.count();
    }
  }

  private int chunksToBalance() {
    float affordable = expectedNanos() / MIN_CHUNK_NANOS;
    return (int) Math.max(threads, Math.min(affordable, CHUNKS_PER_THREAD * threads));
  }

  private float expectedNanos() {
    return job.owner().nanosEach * job.count();
  }

  private long firstOf(int number) {
    return job.from() + (long) number * chunk;
  }

  private int countOf(int number) {
    return (int) Math.min(chunk, job.to() - firstOf(number));
  }
}

package io.upsweep.agent.engine;

import io.upsweep.agent.Engine;
import io.upsweep.agent.Loop;
import io.upsweep.agent.Report;
import io.upsweep.agent.Site;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/**
 * Decides by the clock where one call site's loops run.
 *
 * <p>The JDK runs them first, and is timed. Once they have cost enough, the kernel is prepared in
 * the background. A loop that may be long runs in slices meanwhile, so that the GPU can take over
 * in the middle of a program's only call. Threads share the figures without a lock, since a lost
 * update costs only a poorer guess.
 */
final class LoopSite {
  // All in nanoseconds.
  private static final long PREPARING_PAYS = 200_000_000;
  private static final long SLICE = 20_000_000;
  private static final double GPU_CALL = 100_000;
  private static final double COPIED_BYTE = 0.04;

  /** An iteration's one element takes about this long to copy there and back. */
  private static final double CHEAP_ITERATION = 0.5;

  /** How many times its copies a loop must cost on the JDK. */
  private static final double MARGIN = 1.5;

  private static final int FIRST_SLICES = 64;
  private static final int CALLS_BETWEEN_TIMINGS = 32;
  private static final int MAX_REST = 4096;

  private static final String CHEAP = "copying would cost more than the GPU saves";
  private static final String EARLY = "too little work so far to pay for starting the GPU";
  private static final String PREPARING = "the kernel was being prepared";
  private static final String SLOWER = "it was slower on the GPU";
  private static final String FAILED =
      "an iteration throws, two names for one array tie iterations together, or the GPU is full";

  private final Site site;
  private final GpuLoop gpu;
  private final Report report;
  private final LongSupplier clock;

  /** On the JDK; 0 if that has to be measured. */
  private volatile double nanosEach;

  private volatile long largestCount;
  private volatile long jdkNanos;
  private volatile int gpuRuns;

  /** After a decision against the GPU, some calls of about that count are not looked at. */
  private volatile String restingReason;

  private volatile int restAfterLoss = CALLS_BETWEEN_TIMINGS;

  LoopSite(Site site, GpuLoop gpu, Report report, LongSupplier clock) {
    this.site = site;
    this.gpu = gpu;
    this.report = report;
    this.clock = clock;
  }

  /** Returns the sum, or 0; or nothing, if the program's own call is to run the loop. */
  OptionalLong run(Loop loop) {
    if (gpu.refusal() != null) {
      site.rest(Integer.MAX_VALUE, Long.MAX_VALUE);
      return leave(gpu.refusal());
    } else if (site.rests(loop.count())) {
      return leave(restingReason);
    }
    return OptionalLong.of(runTimed(loop));
  }

  /** As {@link #run}, but takes no account of time. */
  OptionalLong runOnGpu(Loop loop) {
    gpu.getReady();
    OptionalLong sum = gpu.refusal() == null ? gpu.run(loop) : OptionalLong.empty();
    if (sum.isEmpty()) {
      return leave(gpu.refusal() != null ? gpu.refusal() : FAILED);
    }
    report.offloaded(site.name);
    return sum;
  }

  private long runTimed(Loop whole) {
    boolean isUnknown = nanosEach == 0 || whole.count() > 2 * largestCount;
    boolean mayBeLong = isUnknown || nanosEach * whole.count() > PREPARING_PAYS;
    largestCount = Math.max(largestCount, whole.count());
    long slice = Math.max(whole.count() / (mayBeLong ? FIRST_SLICES : 1), Engine.MIN_LENGTH);
    long sum = 0;
    String reason = null;
    for (Loop rest = whole; rest.count() > 0; ) {
      reason = whyNotGpu(rest);
      if (reason == null) {
        OptionalLong others = timeOnGpu(rest, whole.count());
        if (others.isPresent()) {
          report.offloaded(site.name);
          return sum + others.getAsLong();
        }
        reason = FAILED;
      }
      boolean isFinal = reason.equals(FAILED) || gpu.refusal() != null;
      int end = isFinal ? rest.to() : (int) Math.min(rest.from() + slice, rest.to());
      try {
        sum += timeOnJdk(rest.over(rest.from(), end));
      } catch (RuntimeException | Error ofTheProgram) {
        report.left(site.name, reason);
        throw ofTheProgram;
      }
      slice *= nanosEach * slice < SLICE ? 2 : 1;
      rest = rest.over(end, rest.to());
    }
    if (reason.equals(CHEAP) && CHEAP.equals(whyNotGpu(whole))) {
      // A timing costs microseconds, so the shorter the calls, the more of them rest.
      double calls = Math.min(SLICE / (nanosEach * whole.count()), MAX_REST);
      rest(Math.max((int) calls, CALLS_BETWEEN_TIMINGS), whole.count(), CHEAP);
    }
    report.left(site.name, reason);
    return sum;
  }

  private String whyNotGpu(Loop loop) {
    double onJdk = nanosEach * loop.count();
    if (nanosEach == 0) {
      return EARLY;
    } else if (nanosEach < CHEAP_ITERATION
        || onJdk < MARGIN * GPU_CALL
        || loop.count() < Engine.MIN_LENGTH) {
      return CHEAP;
    } else if (jdkNanos < PREPARING_PAYS) {
      return EARLY;
    } else if (gpu.isTranslated()) {
      if (onJdk < MARGIN * (GPU_CALL + COPIED_BYTE * gpu.bytesMoved(loop))) {
        return CHEAP;
      } else if (gpu.isReady()) {
        return null;
      }
    }
    return gpu.refusal() != null ? gpu.refusal() : PREPARING;
  }

  private long timeOnJdk(Loop loop) {
    long start = clock.getAsLong();
    long sum = loop.runOnJdk();
    long nanos = Math.max(clock.getAsLong() - start, 1);
    jdkNanos += nanos;
    // A short last slice is mostly the cost of waking the threads.
    if (loop.count() >= Engine.MIN_LENGTH) {
      nanosEach = (double) nanos / loop.count();
    }
    return sum;
  }

  private OptionalLong timeOnGpu(Loop loop, long wholeCount) {
    long start = clock.getAsLong();
    OptionalLong sum = gpu.run(loop);
    boolean wasSlower = clock.getAsLong() - start > nanosEach * loop.count();
    // The first run also loads the kernel and allocates.
    if (sum.isEmpty() || (wasSlower && gpuRuns > 0)) {
      rest(restAfterLoss, wholeCount, sum.isEmpty() ? FAILED : SLOWER);
      restAfterLoss = Math.min(2 * restAfterLoss, MAX_REST);
      nanosEach = 0;
    } else if (++gpuRuns % CALLS_BETWEEN_TIMINGS == 0) {
      nanosEach = 0; // The work of an iteration may have changed.
    }
    return sum;
  }

  private void rest(int calls, long count, String reason) {
    restingReason = reason;
    site.rest(calls, 2 * count);
  }

  private OptionalLong leave(String reason) {
    report.left(site.name, reason);
    return OptionalLong.empty();
  }
}

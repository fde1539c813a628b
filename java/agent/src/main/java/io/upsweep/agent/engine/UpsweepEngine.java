package io.upsweep.agent.engine;

import io.upsweep.agent.ArrayCall;
import io.upsweep.agent.Engine;
import io.upsweep.agent.Loop;
import io.upsweep.agent.Options;
import io.upsweep.agent.Report;
import io.upsweep.agent.Site;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** The engine's entry point, which its class loader finds by name. */
public final class UpsweepEngine implements Engine {
  private static final String TOO_SHORT = "fewer than " + MIN_LENGTH + " elements";

  private final Options options;
  private final Report report;

  /** Null until the first call that is long enough; most programs make none. */
  private volatile ArrayCalls arrays;

  /** Loads nothing yet. */
  public UpsweepEngine(Options options, Report report) {
    this.options = options;
    this.report = report;
  }

  @Override
  public byte[] rewrite(byte[] classFile) {
    return Rewriter.rewrite(classFile, report);
  }

  @Override
  public boolean take(ArrayCall call, Object array, int from, int to, String site) {
    String refusal = isTooShort(to - from) ? TOO_SHORT : arrays().tryToRun(call, array, from, to);
    if (refusal == null) {
      report.offloaded(site);
    } else {
      report.left(site, refusal);
    }
    return refusal == null;
  }

  @Override
  public Runner runnerFor(Site site, int capturedCount) {
    GpuLoop gpu = new TranslatedLoop(site, capturedCount, options, report);
    LongSupplier clock =
        new LongSupplier() {
          @Override
          public long getAsLong() {
            return System.nanoTime();
          }
        };
    LoopSite loops = new LoopSite(site, gpu, report, clock);
    return new Runner() {
      @Override
      public OptionalLong run(Loop loop) {
        if (isTooShort(loop.count())) {
          report.left(site.name, TOO_SHORT);
          return OptionalLong.empty();
        }
        return options.always() ? loops.runOnGpu(loop) : loops.run(loop);
      }
    };
  }

  private boolean isTooShort(long length) {
    return length < MIN_LENGTH && !options.always();
  }

  private ArrayCalls arrays() {
    if (arrays == null) {
      synchronized (this) {
        if (arrays == null) {
          arrays = new ArrayCalls(options.always(), report);
        }
      }
    }
    return arrays;
  }
}

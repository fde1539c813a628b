package io.upsweep.agent.engine;

import io.upsweep.agent.ArrayCall;
import io.upsweep.agent.Engine;
import io.upsweep.agent.Loop;
import io.upsweep.agent.Options;
import io.upsweep.agent.Report;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** The engine's entry point, which its class loader finds by name. */
public final class UpsweepEngine implements Engine {
  private static final String TOO_SHORT = "fewer than " + MIN_LENGTH + " elements";

  private final Options options;
  private final Report report;

  /** Null until the first call that is long enough; most programs make none. */
  private volatile ArrayCalls arrays;

  /** Kept with the class that has the sites, so that it can still be unloaded. */
  private final ClassValue<Map<String, LoopSite>> loops =
      new ClassValue<>() {
        @Override
        protected Map<String, LoopSite> computeValue(Class<?> caller) {
          return new ConcurrentHashMap<>();
        }
      };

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
  public OptionalLong take(Loop loop, Lookup caller, MethodHandle body, String site) {
    if (isTooShort(loop.count())) {
      report.left(site, TOO_SHORT);
      return OptionalLong.empty();
    }
    Map<String, LoopSite> sites = loops.get(caller.lookupClass());
    LoopSite known = sites.get(site);
    if (known == null) {
      GpuLoop gpu = new TranslatedLoop(loop, caller, body, options, report);
      sites.putIfAbsent(site, new LoopSite(site, gpu, report, System::nanoTime));
      known = sites.get(site);
    }
    return options.always() ? known.runOnGpu(loop) : known.run(loop);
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

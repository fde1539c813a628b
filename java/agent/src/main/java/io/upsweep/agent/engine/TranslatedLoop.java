package io.upsweep.agent.engine;

import io.upsweep.Kernel;
import io.upsweep.PartlyWrittenException;
import io.upsweep.agent.Loop;
import io.upsweep.agent.LoopCall;
import io.upsweep.agent.Options;
import io.upsweep.agent.Report;
import io.upsweep.agent.Site;
import io.upsweep.internal.Core;
import io.upsweep.internal.NativeProcess;
import io.upsweep.internal.Natives;
import io.upsweep.internal.Preference;
import io.upsweep.lambda.Offload;
import java.io.File;
import java.util.OptionalLong;

/** A call site's lambda as a kernel on the one-liners' GPU. */
final class TranslatedLoop implements GpuLoop {
  /** The driver's file on Linux and on WSL. Without one, no loop is even timed. */
  private static final boolean MAY_HAVE_GPU =
      new File("/dev/nvidiactl").exists() || new File("/dev/dxg").exists();

  private final Preparation translating;
  private final Preparation compiling;
  private volatile Offload offload;
  private volatile String refusal;

  TranslatedLoop(Site site, int capturedCount, Options options, Report report) {
    refusal = MAY_HAVE_GPU || options.always() ? null : "there is no GPU";
    translating =
        new Preparation(report) {
          @Override
          String prepare() {
            offload =
                Offload.of(shapeOf(site.call), site.body(), capturedCount, options.inexactMath());
            return offload.refusal();
          }
        };
    compiling =
        new Preparation(report) {
          @Override
          String prepare() {
            return compile();
          }
        };
  }

  @Override
  public String refusal() {
    return refusal != null
        ? refusal
        : translating.problem() != null ? translating.problem() : compiling.problem();
  }

  @Override
  public boolean isTranslated() {
    return translating.poll();
  }

  @Override
  public long bytesMoved(Loop loop) {
    try {
      return offload.bytesMoved(loop.captured(), loop.target(), loop.from(), loop.to());
    } catch (RuntimeException | LinkageError trouble) {
      refusal = trouble.toString();
      return Long.MAX_VALUE;
    }
  }

  @Override
  public boolean isReady() {
    return compiling.poll();
  }

  @Override
  public void getReady() {
    translating.run();
    if (translating.hasSucceeded()) {
      compiling.run();
    }
  }

  @Override
  public OptionalLong run(Loop loop) {
    OptionalLong[] sum = {OptionalLong.empty()};
    try {
      Core.get()
          .tryOnSharedGpu(
              gpu ->
                  sum[0] =
                      offload.run(gpu, loop.captured(), loop.target(), loop.from(), loop.to()));
    } catch (PartlyWrittenException spoiled) {
      throw spoiled;
    } catch (RuntimeException | LinkageError trouble) {
      refusal = trouble.toString();
    }
    return sum[0];
  }

  private String compile() {
    if (Preference.get() == Preference.CPU) {
      return "the device setting is cpu";
    } else if (!Natives.areAvailable()) {
      return Natives.problem();
    } else if (!NativeProcess.hasUsableGpu()) {
      return "there is no GPU: " + NativeProcess.gpuProblem();
    } else if (Kernel.compilerProblem().isPresent()) {
      return Kernel.compilerProblem().get();
    }
    Core.get().startSharedGpu();
    offload.prepare();
    Core.get().onSharedGpu(gpu -> {});
    return null;
  }

  private static Offload.Shape shapeOf(LoopCall call) {
    return call == LoopCall.SUM_INTS_AS_LONGS
        ? Offload.Shape.SUM_LONGS
        : Offload.Shape.valueOf(call.name());
  }
}

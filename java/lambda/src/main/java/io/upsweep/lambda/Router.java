package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.DeviceLostException;
import io.upsweep.DeviceUnavailableException;
import io.upsweep.OutOfMemoryException;
import io.upsweep.PartlyWrittenException;
import io.upsweep.UpsweepException;
import io.upsweep.internal.Core;
import io.upsweep.internal.NativeProcess;
import io.upsweep.internal.Natives;
import io.upsweep.internal.Preference;
import java.util.function.ToLongFunction;

/** Decides where a job runs, and runs it there. */
final class Router implements ToLongFunction<Job> {
  private static final String NO_GPU = "there is no GPU";

  private static final int REHEARSALS = 1500;

  /** Why the one-liners' GPU cannot be used, once that is known. */
  private static volatile String sharedGpuProblem;

  private final Device chosen;
  private final Preference setting;

  /** Ends the attempt on a GPU, before it has changed anything. */
  private static final class ToCpu extends Exception {
    private static final long serialVersionUID = 1;

    ToCpu(String reason) {
      super(reason, null, false, false);
    }
  }

  /** {@code chosen} is null if the caller named no device. */
  Router(Device chosen) {
    this(chosen, null);
  }

  /** {@code setting} stands in for the process's, unless it is null. */
  Router(Device chosen, Preference setting) {
    this.chosen = chosen;
    this.setting = setting;
  }

  /** Returns a reduction's bits. */
  @Override
  public long applyAsLong(Job job) {
    refuseWhileRecording();
    if (chosen != null && chosen.isClosed()) {
      throw new IllegalStateException("device: is closed");
    }
    boolean mayUseGpu = chosen != null ? chosen.isGpu() : demandsGpu() || Machine.HAS_GPU;
    if (!mayUseGpu && !Explanation.isWanted()) {
      return runOnCpu(job);
    }
    Program program = job.owner().programFor(job);
    Explanation why;
    if (program.refusal != null) {
      String reason = "the lambda " + program.refusal.getMessage();
      why = new Explanation(false, reason, program.refusal.where(), null);
      if (mayUseGpu && demandsGpu() && Core.get().currentSession() == null) {
        throw new UnsupportedOperationException(
            "The device setting is cuda, but " + program.refusal.sentence());
      }
    } else {
      try {
        return tryGpu(job, program, mayUseGpu, false);
      } catch (ToCpu instead) {
        why = new Explanation(false, instead.getMessage(), null, program.translation.source());
      }
    }
    try {
      return runOnCpu(job);
    } finally {
      why.report();
    }
  }

  static void refuseWhileRecording() {
    Core.get().refuseWhileRecording("a parallel loop");
  }

  private long tryGpu(Job job, Program program, boolean mayUseGpu, boolean isRehearsal)
      throws ToCpu {
    checkThatItMayLeaveTheCpu(job, mayUseGpu);
    GpuRun run = new GpuRun(program, job.captured(program), job.from(), job.to());
    if (run.obstacle != null) {
      throw new ToCpu(run.obstacle);
    }
    Device device = deviceFor(run.values);
    Launch[] launches = program.launchesFor(job);
    if (device == null) {
      checkThatItPays(job, program, run);
    }
    if (!run.heap.takeRows()) {
      throw new ToCpu("an array of arrays has a row that is null, or written under two names");
    }
    if (isRehearsal) {
      launches = new Launch[] {launches[0].idle()};
    } else if (!program.isCompiled()) {
      compile(program);
      if (device != null && run.heap == HeapCopies.NONE) { // Else the copies dwarf the gain.
        rehearse(job);
      }
    }
    Outcome outcome = device != null ? runOn(device, run, launches) : runOnShared(run, launches);
    if (Explanation.isWanted()) {
      String reason =
          device != null ? "the lambda's arrays are there" : "the work outweighs the copies";
      new Explanation(
              true,
              chosen != null ? "the device was chosen" : reason,
              null,
              program.translation.source())
          .report();
    }
    return outcome.conclude();
  }

  private void checkThatItMayLeaveTheCpu(Job job, boolean mayUseGpu) throws ToCpu {
    if (!mayUseGpu) {
      throw new ToCpu(chosen != null ? "the device is the CPU" : NO_GPU);
    } else if (job.count() == 0) {
      throw new ToCpu("the loop is empty");
    } else if (Core.get().currentSession() != null) {
      throw new ToCpu("the loop is inside one that runs on the CPU");
    }
  }

  /** Returns a GPU that can read all the arrays, or null if the choice is free. */
  private Device deviceFor(Object[] values) throws ToCpu {
    Device device = chosen;
    for (Object value : values) {
      if (value instanceof DeviceArray array) {
        if (array.isClosed()) {
          throw new IllegalStateException("array: the lambda uses one that is closed");
        }
        Device owner = array.device();
        device = device == null || device == owner ? owner : readerOfBoth(device, owner);
      }
    }
    if (device != null && !device.isGpu()) {
      throw new ToCpu("the lambda's arrays are on the CPU");
    }
    return device;
  }

  private Device readerOfBoth(Device device, Device other) throws ToCpu {
    if (Core.get().isForkOf(device, other)) {
      return device;
    } else if (chosen == null && Core.get().isForkOf(other, device)) {
      return other;
    }
    throw new ToCpu("the lambda's arrays are on different devices");
  }

  private void checkThatItPays(Job job, Program program, GpuRun run) throws ToCpu {
    if (setting() == Preference.CPU) {
      throw new ToCpu("the device setting is cpu");
    }
    if (!demandsGpu()) {
      double cost = program.translation.cost();
      if (!Costs.gpuPays(job.count(), cost, run.heap.bytesMoved(), Crew.threads())) {
        throw new ToCpu("copying the heap arrays would cost more than the GPU saves");
      } else if (sharedGpuProblem != null) {
        throw new ToCpu(sharedGpuProblem);
      }
    }
    Core.get().startSharedGpu(); // It starts while the kernel compiles.
  }

  private Outcome runOnShared(GpuRun run, Launch[] launches) throws ToCpu {
    Outcome[] outcome = new Outcome[1];
    try {
      Core.get().onSharedGpu(gpu -> outcome[0] = run.run(gpu, false, launches));
    } catch (PartlyWrittenException spoiled) {
      throw spoiled;
    } catch (UpsweepException failure) {
      if (failure instanceof DeviceUnavailableException || failure instanceof DeviceLostException) {
        sharedGpuProblem = failure.getMessage();
      }
      throw fallBack(failure);
    }
    return outcome[0];
  }

  /**
   * Goes through the call without its kernel until the JIT has compiled the way. That adds
   * milliseconds to a first call, but interpreted, the next hundreds would take three times as
   * long.
   */
  private void rehearse(Job job) throws ToCpu {
    for (int round = 0; round < REHEARSALS; round++) {
      Job again = job.copy();
      refuseWhileRecording();
      tryGpu(again, again.owner().programFor(again), true, true);
    }
  }

  private void compile(Program program) throws ToCpu {
    try {
      program.kernels();
    } catch (UpsweepException noCompiler) {
      throw fallBack(noCompiler);
    }
  }

  private Outcome runOn(Device device, GpuRun run, Launch[] launches) throws ToCpu {
    try {
      return run.run(device, false, launches);
    } catch (OutOfMemoryException full) {
      if (run.hasLaunched()) {
        throw full;
      }
      throw fallBack(full);
    }
  }

  private ToCpu fallBack(UpsweepException failure) {
    if (demandsGpu()) {
      throw failure;
    }
    boolean isLasting = !(failure instanceof OutOfMemoryException);
    Core.get()
        .log(
            isLasting,
            "A loop runs on the CPU"
                + (isLasting ? ": " + failure.getMessage() : ", as the GPU is full"));
    return new ToCpu(failure.getMessage());
  }

  private static long runOnCpu(Job job) {
    return job.count() > 0 ? CpuRun.run(job) : job.initial() != null ? job.initial() : 0;
  }

  private boolean demandsGpu() {
    return setting() == Preference.CUDA;
  }

  private Preference setting() {
    return setting != null ? setting : Preference.get();
  }

  /** Initialised on first use, after the setting has been found valid. */
  private static final class Machine {
    static final boolean HAS_GPU = Natives.areAvailable() && NativeProcess.isGpuPresent();
  }
}

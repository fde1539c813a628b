package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.Kernel;
import io.upsweep.LongArray;
import io.upsweep.PinnedArray;
import io.upsweep.Type;
import io.upsweep.internal.Core;
import io.upsweep.lambda.translate.FaultSite;
import io.upsweep.lambda.translate.Recipe.Form;
import io.upsweep.lambda.translate.Translation;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The memory that the loops on one device use in turn, as loop.cuh lays it out. The kernels write
 * their report straight into the host's memory, so that reading it costs no copy.
 */
final class Workspace {
  private static final Map<Device, Workspace> OF_DEVICES = new ConcurrentHashMap<>();

  private static final int SITE = 0;
  private static final int INDEX = 1;
  private static final int LENGTH = 2;
  private static final int RESULT = 3;
  private static final int COUNTERS = 2;

  /** After the counters: a total for each block of a fold, and for each of its warps. */
  static final int SCRATCH_LONGS =
      COUNTERS + Translation.MAX_FOLD_BLOCKS * (1 + Launch.THREADS / Launch.WARP);

  static final int REPORT_LONGS = RESULT + 1;

  private final LongArray scratch;
  private final Kernel.Address reportAddress;
  private final Device device;
  private final LongBuffer report;

  /** {@code failure} is null, or else what the lowest failing iteration threw. */
  record Outcome(long bits, Throwable failure) {
    static Outcome of(LongBuffer report, List<FaultSite> sites) {
      int site = (int) report.get(SITE);
      Throwable failure =
          site == 0 ? null : sites.get(site - 1).exception(report.get(INDEX), report.get(LENGTH));
      return new Outcome(report.get(RESULT), failure);
    }

    /** Returns the result of the job that this is the outcome of, or throws what it threw. */
    long conclude(Job job) {
      if (failure != null) {
        throw Crew.rethrow(failure);
      }
      return job.form() == Form.REDUCE
          ? job.owner().serial().combine(job.operator(), job.initial(), bits)
          : 0;
    }
  }

  private Workspace(Device device) {
    this.device = device;
    this.scratch = device.longs(SCRATCH_LONGS);
    PinnedArray pinned = device.pinned(Type.LONG, REPORT_LONGS);
    Core.get().keep(scratch, pinned);
    this.reportAddress = new Kernel.Address(pinned.address());
    this.report = pinned.buffer().asLongBuffer();
  }

  static Workspace of(Device device) {
    Workspace known = OF_DEVICES.get(device);
    if (known != null) {
      return known;
    }
    OF_DEVICES.keySet().removeIf(Device::isClosed);
    return OF_DEVICES.computeIfAbsent(device, Workspace::new);
  }

  /** Makes the launches, and waits for them. */
  synchronized Outcome run(Program program, List<Launch> launches, List<Object> inputs) {
    if (report.get(SITE) != 0) {
      scratch.slice(0, COUNTERS).copyFrom(new long[COUNTERS]);
      report.put(SITE, 0);
    }
    for (Launch launch : launches) {
      List<Object> arguments = new ArrayList<>(List.of(scratch, reportAddress));
      arguments.addAll(launch.arguments());
      arguments.addAll(inputs);
      program.kernels().get(launch.kernel()).launch(device, launch.grid(), arguments.toArray());
    }
    device.synchronize();
    Outcome outcome = Outcome.of(report, program.translation.sites());
    if (device.isClosed()) { // The report may have been wiped before it was read.
      throw new IllegalStateException("device: is closed");
    }
    return outcome;
  }
}

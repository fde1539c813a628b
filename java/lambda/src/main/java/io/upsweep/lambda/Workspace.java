package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.Kernel;
import io.upsweep.LongArray;
import io.upsweep.PinnedArray;
import io.upsweep.Type;
import io.upsweep.internal.Core;
import io.upsweep.lambda.translate.Translation;
import java.nio.LongBuffer;

/**
 * The memory that the loops on one device use in turn, as loop.cuh lays it out. The kernels write
 * their report straight into the host's memory, so that reading it costs no copy.
 */
final class Workspace {
  private static final int COUNTERS = 2;

  /** After the counters: a total for each block of a fold, and for each of its warps. */
  static final int SCRATCH_LONGS =
      COUNTERS + Translation.MAX_FOLD_BLOCKS * (1 + Launch.THREADS / Launch.WARP);

  private final LongArray scratch;
  private final Kernel.Address scratchAddress;
  private final Kernel.Address reportAddress;
  private final Device device;
  private final LongBuffer report;
  private final long[] reportCopy = new long[Outcome.REPORT_LONGS];
  private boolean isBackward;

  /** Whether the counters and the report may hold a failure. */
  private boolean isSoiled;

  private Workspace(Device device) {
    this.device = device;
    this.scratch = device.longs(SCRATCH_LONGS);
    PinnedArray pinned = device.pinned(Type.LONG, Outcome.REPORT_LONGS + 1); // and the wait's own
    Core.get().keep(scratch, pinned);
    this.scratchAddress = new Kernel.Address(Core.get().addressOf(scratch));
    this.reportAddress = new Kernel.Address(Core.get().addressOf(pinned));
    this.report = pinned.buffer().asLongBuffer();
  }

  static Workspace of(Device device) {
    return Core.get().companionOf(device, Workspace.class, Workspace::new);
  }

  /** Makes the launches, and waits for them unless they are {@link Launch#idle}. */
  synchronized Outcome run(Program program, Launch[] launches, Object[] inputs) {
    if (isSoiled) {
      scratch.slice(0, COUNTERS).copyFrom(new long[COUNTERS]);
      device.synchronize();
      report.put(Outcome.SITE, 0);
    }
    isSoiled = true;
    for (Launch launch : launches) {
      isBackward = !isBackward;
      Object[] arguments = launch.arguments(scratchAddress, reportAddress, isBackward, inputs);
      program.kernels()[launch.kernel()].launch(device, launch.grid(), arguments);
    }
    if (launches[0].across() > 0) {
      Core.get().waitForReport(device, reportAddress.value(), reportCopy);
    } else {
      reportCopy[Outcome.SITE] = 0;
    }
    Outcome outcome = Outcome.of(reportCopy, program);
    isSoiled = outcome.failure() != null;
    return outcome;
  }
}

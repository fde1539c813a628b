package io.upsweep;

import static io.upsweep.Jvm.assertHas;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kernel that faults ends the process's use of the GPU, so each test has a JVM of its own. */
@Tag("large")
class LostGpuTest {
  private static final String LOST = ": io.upsweep.DeviceLostException: the GPU is lost";

  @TempDir Path folder;

  @BeforeEach
  void needsAGpu() {
    try (Device best = Device.best()) {
      assumeTrue(best.isGpu(), "there is no GPU");
    }
  }

  @Test
  void callsSaySoAndOneLinersGoOnWithTheCpu() {
    assertHas(
        Jvm.run(Victim.class, folder, Map.of()),
        "one-liner before: true",
        "wait" + LOST,
        "wait again" + LOST,
        "allocate" + LOST,
        "upload" + LOST,
        "download" + LOST,
        "sort" + LOST,
        "multiply" + LOST,
        "replay" + LOST,
        "fork" + LOST,
        "another device" + LOST,
        "open: io.upsweep.DeviceUnavailableException: GPU 0 is not available: the GPU is lost",
        "best: CPU",
        "one-liners go on with the CPU: the GPU is lost",
        "one-liner after: true",
        "one-liner again: true",
        "GPU: given up: the GPU is lost",
        "bytes live: 0");
  }

  @Test
  void theSettingCudaMakesItAnError() {
    assertHas(
        Jvm.run(Victim.class, folder, Map.of(), "-Dupsweep.device=cuda"),
        "one-liner before: true",
        "one-liner after" + LOST,
        "one-liner again" + LOST,
        "best: io.upsweep.DeviceUnavailableException",
        "bytes live: 0");
  }

  /** Loses the GPU, and prints what each kind of call then does. */
  static final class Victim {
    private static final String STORE =
        """
        .version 7.0
        .target sm_75
        .address_size 64
        .visible .entry store(.param .u64 where) {
          .reg .u64 %address;
          ld.param.u64 %address, [where];
          st.global.u32 [%address], 1;
          ret;
        }
        """;

    public static void main(String[] args) {
      Dispatcher.shared().gpu.require();
      tell("one-liner before", Victim::sorts);
      Device device = Device.cuda();
      Device other = Device.cuda();
      IntArray keys = device.ints(100_000);
      IntArray others = other.ints(1);
      SparseMatrix matrix = device.csr(1, 1, new int[] {0, 1}, new int[] {0}, new int[] {2});
      Recording recording = device.record(() -> device.sort(keys));
      device.pinned(Type.INT, 1000);

      Kernel.fromPtx(STORE, "store").launch(device, Grid.of(1, 1), new Kernel.Address(16));
      attempt("wait", device::synchronize);
      attempt("wait again", device::synchronize);
      attempt("allocate", () -> device.ints(1));
      attempt("upload", () -> keys.set(0, 1));
      attempt("download", keys::toArray);
      attempt("sort", () -> device.sort(keys));
      attempt("multiply", () -> matrix.multiply(keys.slice(0, 1), keys.slice(1, 2)));
      attempt("replay", recording::replay);
      attempt("fork", device::fork);
      attempt("another device", others::toArray);
      tell("open", Device::cuda);
      tell("best", Device::best);
      tell("one-liner after", Victim::sorts);
      tell("one-liner again", Victim::sorts);
      tell("diagnostics", Upsweep::diagnostics);
      device.close();
      other.close();
      tell("bytes live", () -> device.counters().bytesLive() + other.counters().bytesLive());
    }

    private static boolean sorts() {
      int[] keys = new SplittableRandom(1).ints(1 << 21).toArray();
      int[] expected = keys.clone();
      Arrays.sort(expected);
      Upsweep.sort(keys);
      return Arrays.equals(keys, expected);
    }

    private static void attempt(String name, Runnable call) {
      tell(
          name,
          () -> {
            call.run();
            return "no exception";
          });
    }

    private static void tell(String name, Supplier<Object> call) {
      try {
        System.out.println(name + ": " + call.get());
      } catch (UpsweepException failure) {
        System.out.println(name + ": " + failure);
      }
    }
  }
}

package io.upsweep.bench;

import io.upsweep.Device;
import io.upsweep.Upsweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the library does to the program around it: its collector, its threads and its start. */
final class ServiceCases {
  private ServiceCases() {}

  /** {@code setting} tells apart the cases of the suites. */
  static List<Case> all(String setting) {
    List<Case> cases = new ArrayList<>();
    String where = setting + ": ";
    cases.add(
        Case.gauged(
            where + "longest stall beside a sort of", 1 << 28, id -> stall(id, 1, 1 << 28)));
    // Until JDK 22, G1 waits for all native code that holds an array, so several may starve it.
    if (Runtime.version().feature() < 22) {
      cases.add(
          Case.gauged(
              where + "longest stall beside 4 sorts of", 1 << 26, id -> stall(id, 4, 1 << 26)));
    }
    cases.add(
        Case.gauged(where + "200 threads, sorts up to", Crowd.LONGEST, Crowd::ofPlatformThreads));
    if (Runtime.version().feature() >= 21) {
      cases.add(
          Case.gauged(
              where + "200 virtual threads, sorts up to", Crowd.LONGEST, Crowd::ofVirtualThreads));
    }
    cases.add(Case.gauged(where + "CPU time when idle, after", 1 << 24, ServiceCases::idle));
    cases.add(
        Case.gauged(where + "first result, a sort of", 1 << 22, id -> firstResult(id, "heap")));
    cases.add(
        Case.gauged(where + "first result on a device,", 1 << 10, id -> firstResult(id, "device")));
    return cases;
  }

  /** The program whose start {@link #firstResult} times. */
  static final class FirstResult {
    private FirstResult() {}

    public static void main(String[] args) {
      boolean onHeap = args[0].equals("heap");
      int[] keys = new int[onHeap ? 1 << 22 : 1 << 10];
      for (int i = 0; i < keys.length; i++) {
        keys[i] = i * 41_475_557 & keys.length - 1;
      }
      if (onHeap) {
        Upsweep.sort(keys);
      } else {
        try (Device device = Device.best()) {
          var copy = device.copyOf(keys);
          device.sort(copy);
          copy.copyTo(keys);
        }
      }
      System.out.println(keys[7] == 7);
    }
  }

  private static Row stall(String id, int sorters, int length) throws Exception {
    Process child = start(Stall.JVM_OPTIONS, Stall.class, "" + sorters, "" + length);
    String result = child.inputReader().readLine();
    require(child.waitFor() == 0);
    String[] figures = result.split(" ");
    return new Row(
        id,
        50_000,
        Double.parseDouble(figures[0]),
        0,
        "a limit of 50 ms",
        figures[1] + " collections");
  }

  /** The JVM's own timers, and the GPU's driver, wake now and then. */
  private static Row idle(String id) throws IOException, InterruptedException {
    Upsweep.sort(Element.INT.generate(Input.UNIFORM, 1 << 24));
    Thread.sleep(100);
    long before = nanosOnCpu();
    Thread.sleep(200);
    return new Row(id, 2000, Math.max(1, (nanosOnCpu() - before) / 1e3), 0, "1% of one core", "");
  }

  /** Of the process's threads but the JVM's compilers and collectors, and the calling one. */
  private static long nanosOnCpu() throws IOException {
    Path own = Path.of("/proc/thread-self").toRealPath();
    long sum = 0;
    try (Stream<Path> threads = Files.list(own.getParent())) {
      for (Path thread : threads.filter(each -> !each.equals(own)).toList()) {
        if (!Files.readString(thread.resolve("comm")).matches("(?s)(C[12] |G1 |GC ).*")) {
          sum += Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ")[0]);
        }
      }
    }
    return sum;
  }

  private static Row firstResult(String id, String kind) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process child = start(List.of(), FirstResult.class, kind);
    require("true".equals(child.inputReader().readLine()));
    long result = System.nanoTime() - start;
    require(child.waitFor() == 0);
    String note = Table.format("exit after %.0f ms", (System.nanoTime() - start) / 1e6);
    return new Row(id, 1e6, result / 1e3, 0, "a limit of 1 s", note);
  }

  /** Starts a JVM with this one's device setting. */
  private static Process start(List<String> options, Class<?> main, String... arguments) {
    List<String> all = new ArrayList<>(options);
    all.add("--enable-native-access=ALL-UNNAMED");
    all.add("-Dupsweep.device=" + System.getProperty("upsweep.device"));
    return ChildJvm.start(all, main, arguments);
  }

  static void require(boolean right) {
    if (!right) {
      throw new IllegalStateException("wrong result");
    }
  }
}

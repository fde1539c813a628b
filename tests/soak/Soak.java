import io.upsweep.Device;
import io.upsweep.DeviceGroup;
import io.upsweep.Expr;
import io.upsweep.HostArray;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import io.upsweep.Op;
import io.upsweep.PartitionedArray;
import io.upsweep.PinnedArray;
import io.upsweep.Recording;
import io.upsweep.Scan;
import io.upsweep.ScanPlan;
import io.upsweep.Scope;
import io.upsweep.Sort;
import io.upsweep.SortPlan;
import io.upsweep.SparseMatrix;
import io.upsweep.Type;
import io.upsweep.Upsweep;
import io.upsweep.lambda.Parallel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.jcudpp.CUDPPAlgorithm;
import jcuda.jcudpp.CUDPPConfiguration;
import jcuda.jcudpp.CUDPPDatatype;
import jcuda.jcudpp.CUDPPHandle;
import jcuda.jcudpp.CUDPPOption;
import jcuda.jcudpp.JCudpp;

/**
 * For as many seconds as the argument says, 32 threads make random calls on shared things, and
 * close or drop those under one another. Fails on a wrong result, on bytes left live and on growth
 * of the process. run.sh starts it.
 */
public final class Soak {
  private static final int THREADS = 32;
  private static final int ROUNDS = 6;
  private static final long ALLOWED_GROWTH = 64 << 20;

  private static final LongAdder CHECKED = new LongAdder();
  private static final LongAdder REFUSED = new LongAdder();
  private static final LongAdder HARMED = new LongAdder();

  private static final List<BiConsumer<Shared, Device>> CALLS =
      List.of(
          Soak::sort,
          Soak::scan,
          Soak::select,
          Soak::search,
          Soak::multiply,
          Soak::replay,
          Soak::runSharedPlans,
          Soak::copyPinned,
          Soak::stream,
          Soak::group,
          Soak::loop,
          (shared, device) -> oneLiners(shared.data),
          (shared, device) -> jcudpp(shared.data));

  private Soak() {}

  /** Keys, and what plain Java makes of them. */
  private record Data(int[] keys, int[] sorted, int[] sums) {
    static Data of(int length) {
      int[] keys = new SplittableRandom(length).ints(length).toArray();
      int[] sums = keys.clone();
      Arrays.parallelPrefix(sums, Integer::sum);
      return new Data(keys, IntStream.of(keys).sorted().toArray(), sums);
    }

    int length() {
      return keys.length;
    }
  }

  /** What the threads use at once, on a device of its own. */
  private static final class Shared {
    final Data data;
    final Device device;
    final IntArray keys;
    final SortPlan sort;
    final ScanPlan scan;
    final SparseMatrix twice;
    final PinnedArray pinned;
    volatile boolean isHarmed;

    Shared(Data data, Device device) {
      int length = data.length();
      int[] offsets = IntStream.rangeClosed(0, length).toArray();
      int[] twos = new int[length];
      Arrays.fill(twos, 2);
      this.data = data;
      this.device = device;
      this.keys = device.copyOf(data.keys);
      this.sort = device.plan(Sort.of(Type.INT), length / 2);
      this.scan = device.plan(Scan.of(Type.INT, Op.SUM), length);
      this.twice = device.csr(length, length, offsets, Arrays.copyOf(offsets, length), twos);
      this.pinned = device.pinned(Type.INT, length);
      keys.copyTo(pinned);
    }

    /** Closes one part or none, and leaves the rest to the garbage collector. */
    void harm() {
      isHarmed = true;
      Runnable none = () -> {};
      pick(List.of(keys::close, sort::close, scan::close, twice::close, pinned::close, none)).run();
      pick(List.of(device::close, device::close, none)).run();
    }
  }

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    JCudpp.setExceptionsEnabled(true);
    long roundNanos = TimeUnit.SECONDS.toNanos(Long.parseLong(args[0])) / ROUNDS;
    try (Device best = Device.best();
        Device cpu = Device.cpu()) {
      System.out.println("Soak on " + best);
      List<Data> data =
          IntStream.range(0, best.isGpu() ? 21 : 19).mapToObj(i -> Data.of((1 << i) + i)).toList();
      long[] resident = new long[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        runRound(List.of(best, best, best, cpu), data, System.nanoTime() + roundNanos);
        awaitNoLiveBytes(best, cpu);
        resident[round] = residentBytes();
        System.out.printf(
            "%,d calls checked, %,d refused as closed, %,d closes and drops;"
                + " no bytes live, %,d MiB resident%n",
            CHECKED.sum(), REFUSED.sum(), HARMED.sum(), resident[round] >> 20);
      }
      // The JIT compiler's memory comes and goes, so no single reading counts.
      long growth =
          Math.min(resident[ROUNDS - 2], resident[ROUNDS - 1])
              - Arrays.stream(resident, 0, ROUNDS / 2).max().orElseThrow();
      System.out.printf(
          "Grew by %,d MiB in the second half; at most %,d MiB were live%n",
          growth >> 20, best.memoryUse().peak() >> 20);
      check(growth <= ALLOWED_GROWTH, "the process keeps growing");
    }
  }

  private static void runRound(List<Device> roots, List<Data> data, long deadline)
      throws InterruptedException {
    AtomicReferenceArray<Shared> slots = new AtomicReferenceArray<>(THREADS / 2);
    Runnable work =
        () -> {
          while (System.nanoTime() < deadline) {
            int slot = below(slots.length());
            Shared shared = slots.get(slot);
            if (shared == null) {
              Device device = below(8) == 0 ? Device.best() : pick(roots).fork();
              slots.set(slot, new Shared(pick(data), device));
            } else if (below(20) == 0) {
              slots.set(slot, null);
              shared.harm();
              HARMED.increment();
            } else {
              call(shared);
            }
          }
        };
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      threads.add(new Thread(work));
      threads.get(i).start();
    }
    for (Thread thread : threads) {
      thread.join(
          TimeUnit.NANOSECONDS.toMillis(Math.max(0, deadline - System.nanoTime())) + 60_000);
      check(!thread.isAlive(), "a thread is stuck in " + Arrays.toString(thread.getStackTrace()));
    }
  }

  /** What a call makes is freed by a scope, with a fork, or by the garbage collector. */
  @SuppressWarnings("try")
  private static void call(Shared shared) {
    BiConsumer<Shared, Device> call = pick(CALLS);
    try (Scope scope = below(16) == 0 ? null : shared.device.scope()) {
      call.accept(shared, below(2) == 0 ? shared.device : shared.device.fork());
      CHECKED.increment();
    } catch (IllegalStateException refusal) {
      if (!shared.isHarmed || !refusal.getMessage().endsWith("is closed")) {
        throw refusal;
      }
      REFUSED.increment();
    }
  }

  private static void sort(Shared shared, Device device) {
    IntArray keys = device.ints(shared.keys.length());
    LongArray values = device.longs(keys.length());
    keys.copyFrom(shared.keys);
    values.assign(keys);
    device.sort(keys, values);
    expect(shared.data.sorted, keys.toArray());
    check(device.reduce(values.notEqualTo(keys), Op.SUM).intValue() == 0, "values lost their keys");
  }

  private static void scan(Shared shared, Device device) {
    IntArray sums = device.ints(shared.keys.length());
    device.inclusiveScan(shared.keys, sums, Op.SUM);
    expect(shared.data.sums, sums.toArray());
    check(device.reduce(shared.keys, Op.MIN) == shared.data.sorted[0], "a wrong minimum");
  }

  private static void select(Shared shared, Device device) {
    IntArray kept = device.ints(shared.keys.length());
    long count = device.select(shared.keys, shared.keys.and(3).equalTo(0), kept);
    expect(
        IntStream.of(shared.data.keys).filter(key -> (key & 3) == 0).toArray(),
        kept.slice(0, count).toArray());
  }

  private static void search(Shared shared, Device device) {
    int[] sorted = shared.data.sorted;
    int k = 1 + below(Math.min(sorted.length, 50));
    IntArray best = device.ints(k);
    IntArray places = device.ints(k);
    device.topK(shared.keys, best, places);
    expect(IntStream.range(0, k).map(i -> sorted[sorted.length - 1 - i]).toArray(), best.toArray());
    IntArray haystack = device.copyOf(sorted);
    device.lowerBound(haystack, best, places);
    check(device.reduce(haystack.at(places).equalTo(best), Op.SUM).intValue() == k, "wrong bounds");
  }

  private static void multiply(Shared shared, Device device) {
    IntArray y = device.ints(shared.keys.length());
    shared.twice.multiply(shared.keys, y);
    expect(doubled(shared.data.keys), y.toArray());
  }

  private static void replay(Shared shared, Device device) {
    IntArray sums = device.ints(shared.keys.length());
    Recording recording = device.record(() -> device.inclusiveScan(shared.keys, sums, Op.SUM));
    sums.assign(Expr.index());
    if (below(4) == 0) {
      device.trim();
    }
    recording.replay();
    expect(shared.data.sums, sums.toArray());
  }

  private static void runSharedPlans(Shared shared, Device unused) {
    try (IntArray output = shared.device.ints(shared.keys.length())) {
      shared.sort.run(shared.keys, output);
      expect(shared.data.sorted, output.toArray());
      shared.scan.run(shared.keys, output);
      expect(shared.data.sums, output.toArray());
    }
  }

  private static void copyPinned(Shared shared, Device device) {
    expect(shared.data.keys, ((IntArray) device.copyOf(shared.pinned)).toArray());
  }

  private static void stream(Shared shared, Device device) {
    int[] keys = shared.data.keys.clone();
    device.streaming().pieceBytes(Math.max(4096, keys.length)).sort(HostArray.of(keys));
    expect(shared.data.sorted, keys);
  }

  private static void group(Shared shared, Device device) {
    try (DeviceGroup group = DeviceGroup.weighted(List.of(device, shared.device), 1, 2)) {
      PartitionedArray keys = group.partition(HostArray.of(shared.data.keys));
      group.sort(keys);
      int[] sorted = new int[shared.data.length()];
      keys.copyTo(HostArray.of(sorted));
      expect(shared.data.sorted, sorted);
    }
  }

  private static void loop(Shared shared, Device device) {
    IntArray input = shared.keys;
    IntArray output = device.ints(input.length());
    Parallel.forEach(input.length(), i -> output.set(i, 2 * input.get(i)));
    expect(doubled(shared.data.keys), output.toArray());
  }

  private static void oneLiners(Data data) {
    int[] keys = data.keys.clone();
    Upsweep.sort(keys);
    expect(data.sorted, keys);
    keys = data.keys.clone();
    Upsweep.inclusiveScan(keys, Op.SUM);
    expect(data.sums, keys);
  }

  private static void jcudpp(Data data) {
    CUDPPConfiguration configuration = new CUDPPConfiguration();
    configuration.algorithm = CUDPPAlgorithm.CUDPP_SORT_RADIX;
    configuration.datatype = CUDPPDatatype.CUDPP_INT;
    configuration.options = CUDPPOption.CUDPP_OPTION_KEYS_ONLY;
    CUDPPHandle plan = new CUDPPHandle();
    int[] keys = data.keys.clone();
    JCudpp.cudppPlan(plan, configuration, keys.length, 1, 0);
    JCudpp.cudppSort(plan, Pointer.to(keys), null, Integer.SIZE, keys.length);
    JCudpp.cudppDestroyPlan(plan);
    expect(data.sorted, keys);
  }

  /** Nothing may be left but the bounded scratch that the one-liners keep for their next call. */
  private static void awaitNoLiveBytes(Device best, Device cpu) throws InterruptedException {
    long live = 0;
    for (int attempt = 0; attempt < 100; attempt++) {
      System.gc();
      Thread.sleep(100);
      live = cpu.memoryUse().live() + (best.isGpu() ? best.memoryUse().live() : 0);
      live -= sumOf("(\\d+) bytes of scratch kept", Upsweep.diagnostics());
      if (live == 0) {
        return;
      }
    }
    throw new AssertionError(live + " bytes are still live");
  }

  /** Once the JVM has had the C library return what it merely caches. */
  private static long residentBytes() throws Exception {
    Thread.sleep(300);
    return sumOf("VmRSS:\\s*(\\d+)", Files.readString(Path.of("/proc/self/status"))) << 10;
  }

  private static long sumOf(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .sum();
  }

  private static int[] doubled(int[] numbers) {
    return IntStream.of(numbers).map(number -> 2 * number).toArray();
  }

  private static void expect(int[] expected, int[] actual) {
    int place = Arrays.mismatch(expected, actual);
    check(place < 0, "a wrong result at " + place + " of " + expected.length);
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }

  private static int below(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }

  private static <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }
}

package io.upsweep.bench;

import io.upsweep.Device;
import io.upsweep.FloatArray;
import io.upsweep.Grid;
import io.upsweep.Kernel;
import io.upsweep.PinnedArray;
import io.upsweep.Type;
import io.upsweep.lambda.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/** Lambdas on device arrays, against the kernels of lambda_peers.cuh launched from Java. */
final class LambdaCases {
  private static final int THREADS = 256;
  private static final int OTHER_LENGTH = 1 << 14;

  /** The JIT's last stage waits for about 15,000 calls, and each of these waits for the GPU. */
  private static final Duration WARM_UP = Duration.ofSeconds(1);

  private static final List<String> KERNELS =
      List.of("map", "wide_map", "stencil<1>", "stencil<4>", "dot", "fill", "compare");

  private final Device device;
  private final List<Kernel> kernels = Kernel.compileAll(source(), KERNELS, "--fmad=false");
  private final Kernel.Address reportAddress;
  private final ByteBuffer report;
  private final int length;
  private final FloatArray first;
  private final FloatArray second;
  private final FloatArray ours;
  private final FloatArray theirs;

  private LambdaCases(Device device, int length) {
    this.device = device;
    this.length = length;
    PinnedArray pinned = device.pinned(Type.INT, 2);
    reportAddress = new Kernel.Address(pinned.address());
    report = pinned.buffer();
    first = random(1);
    second = random(1 << 30);
    ours = random(2);
    theirs = random(3);
  }

  static List<Case> onGpu() {
    List<Case> cases = new ArrayList<>();
    Case.Setup map = on(LambdaCases::map);
    Case.Setup stencil = on(LambdaCases::stencil);
    Case.Setup dot = on(LambdaCases::dot);
    // The shortest come last, as they depend most on the JIT having finished.
    for (int length : new int[] {1 << 20, 1 << 24, 1 << 28, 1 << 10}) {
      String group = length < 1 << 20 ? "floor" : "lambda";
      cases.add(new Case(group, "lambda a x + y", length, map));
      cases.add(new Case(group, "lambda 5-point stencil", length, stencil));
      cases.add(new Case(group, "lambda dot product", length, dot));
    }
    return cases;
  }

  private static Case.Setup on(Function<LambdaCases, Contest> contest) {
    AtomicBoolean warm = new AtomicBoolean();
    return (int length, Consumer<Contest> judge) -> {
      try (Device device = Device.best()) {
        if (device.isGpu()) { // The suite's own test also runs where there is none.
          // A change of length that the JIT has not seen yet would discard its code in mid-timing.
          Contest other = contest.apply(new LambdaCases(device, OTHER_LENGTH));
          other.verify();
          if (warm.compareAndSet(false, true)) {
            Suite.repeat(other, WARM_UP);
          }
          judge.accept(contest.apply(new LambdaCases(device, length)));
        }
      }
    };
  }

  private Contest map() {
    int n = length;
    float a = 1f / n;
    FloatArray x = first;
    FloatArray y = second;
    FloatArray out = ours;
    Object[] arguments = {reportAddress, n, a, x, n, y, n, theirs, n};
    return new Contest(
        new Contender(
            "Upsweep", () -> Parallel.forEach(n, i -> out.set(i, a * x.get(i) + y.get(i)))),
        List.of(
            peer("map", Grid.covering(n), arguments),
            peer("wide_map", Grid.covering(n / 4), arguments)),
        this::outputsAgree);
  }

  private Contest stencil() {
    int rows = 1 << Integer.numberOfTrailingZeros(length) / 2;
    int columns = length / rows;
    FloatArray in = first;
    FloatArray out = ours;
    Runnable loop =
        () ->
            Parallel.forEach(
                rows,
                columns,
                (y, x) -> {
                  float sum =
                      in.get(y * columns + x)
                          + in.get(y * columns + Math.max(x - 1, 0))
                          + in.get(y * columns + Math.min(x + 1, columns - 1))
                          + in.get(Math.max(y - 1, 0) * columns + x)
                          + in.get(Math.min(y + 1, rows - 1) * columns + x);
                  out.set(y * columns + x, 0.2f * sum);
                });
    Object[] arguments = {reportAddress, rows, columns, in, length, theirs, length};
    return new Contest(
        new Contender("Upsweep", loop),
        List.of(
            peer("stencil<1>", Grid.covering(columns, rows, 64, 4), arguments),
            peer("stencil<4>", Grid.covering(columns, rows / 4, 64, 4), arguments)),
        this::outputsAgree);
  }

  private Contest dot() {
    int n = length;
    FloatArray x = first;
    FloatArray y = second;
    float[] sum = new float[1];
    int blocks = Math.min(kernel("dot").residentBlocks(device, THREADS, 0), n / 4 / THREADS);
    Object[] arguments = {reportAddress, n, x, n, y, n, device.floats(blocks), device.ints(1)};
    return new Contest(
        new Contender(
            "Upsweep", () -> sum[0] = Parallel.reduce(n, 0f, i -> x.get(i) * y.get(i), Float::sum)),
        List.of(peer("dot", Grid.of(blocks, THREADS), arguments)),
        () -> Math.abs(sum[0] - report.getFloat(Integer.BYTES)) < 1e-5 * sum[0]);
  }

  private Contender peer(String name, Grid grid, Object... arguments) {
    Kernel kernel = kernel(name);
    return new Contender(
        "CUDA " + name,
        () -> {
          if (!succeeds(kernel, grid, arguments)) {
            throw new IndexOutOfBoundsException(name);
          }
        });
  }

  private boolean outputsAgree() {
    return succeeds(kernel("compare"), Grid.covering(length), reportAddress, length, ours, theirs);
  }

  private boolean succeeds(Kernel kernel, Grid grid, Object... arguments) {
    kernel.launch(device, grid, arguments);
    device.synchronize();
    return report.getInt(0) == 0;
  }

  private FloatArray random(int seed) {
    FloatArray array = device.floats(length);
    kernel("fill").launch(device, Grid.covering(length), array, length, seed);
    return array;
  }

  private Kernel kernel(String name) {
    return kernels.get(KERNELS.indexOf(name));
  }

  private static String source() {
    try (InputStream text = LambdaCases.class.getResourceAsStream("lambda_peers.cuh")) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}

package io.upsweep.bench;

import io.upsweep.Device;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import io.upsweep.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The relatives of scan, from Java: on a GPU beside their twins in C++, and on the CPU beside a
 * loop.
 */
final class RelativeCases {
  /** {@code agrees} is asked once both sides have run. */
  private record Sides(Runnable ours, Runnable loop, BooleanSupplier agrees) {}

  /** {@code twin} lacks its length. */
  private record Kind(String label, String twin, BiFunction<Device, Integer, Sides> maker) {}

  private static final int MEAN_RUN = 8;

  private static final List<Kind> KINDS =
      List.of(
          new Kind("scan int to long", "scan int to long ", RelativeCases::widen),
          new Kind("scan by key", "scan int by key int, runs of 8, ", RelativeCases::scanByKey),
          new Kind("reduce by key", "reduce int by key int, runs of 8, ", RelativeCases::sumByKey),
          new Kind("unique", "unique int, runs of 8, ", RelativeCases::unique),
          new Kind(
              "run-length encode", "run-length encode int, runs of 8, ", RelativeCases::encode));

  private RelativeCases() {}

  static List<Case> onGpu() {
    List<Case> cases = new ArrayList<>();
    for (Kind kind : KINDS) {
      String twin = "floor/" + kind.twin() + "2^20";
      cases.add(
          new Case("floor", "Java " + kind.label(), 1 << 20, setup(Device::best, kind), twin));
    }
    return cases;
  }

  static List<Case> onCpu() {
    List<Case> cases = new ArrayList<>();
    for (Kind kind : KINDS) {
      for (int exponent : new int[] {16, 23}) {
        cases.add(
            new Case("floor", "CPU " + kind.label(), 1 << exponent, setup(Device::cpu, kind)));
      }
    }
    return cases;
  }

  private static Case.Setup setup(Supplier<Device> opener, Kind kind) {
    return (length, judge) -> {
      try (Device device = opener.get()) {
        Sides sides = kind.maker().apply(device, length);
        Runnable ours =
            () -> {
              sides.ours().run();
              device.synchronize();
            };
        sides.loop().run();
        List<Contender> peers =
            device.isGpu()
                ? List.of()
                : List.of(new Contender(Contender.jdk("loop"), sides.loop()));
        judge.accept(new Contest(new Contender("Upsweep", ours), peers, sides.agrees()));
      }
    };
  }

  private static Sides widen(Device device, int length) {
    int[] values = Element.INT.generate(Input.UNIFORM, length);
    long[] sums = new long[length];
    IntArray input = device.copyOf(values);
    LongArray output = device.longs(length);
    return new Sides(
        () -> device.exclusiveScan(input, output, Op.SUM),
        () -> {
          long sum = 0;
          for (int i = 0; i < values.length; i++) {
            sums[i] = sum;
            sum += values[i];
          }
        },
        () -> Arrays.equals(output.toArray(), sums));
  }

  private static Sides scanByKey(Device device, int length) {
    Runs runs = new Runs(device, length);
    return runs.sides(
        () -> device.inclusiveScanByKey(runs.ourKeys, runs.ourValues, runs.ourResults, Op.SUM),
        (keys, values, unique, results) -> {
          int sum = 0;
          for (int i = 0; i < keys.length; i++) {
            sum = (i > 0 && keys[i] == keys[i - 1] ? sum : 0) + values[i];
            results[i] = sum;
          }
        });
  }

  private static Sides sumByKey(Device device, int length) {
    Runs runs = new Runs(device, length);
    return runs.sides(
        () ->
            device.reduceByKey(
                runs.ourKeys, runs.ourValues, runs.ourUnique, runs.ourResults, runs.count, Op.SUM),
        (keys, values, unique, results) -> {
          for (int i = 0, run = 0; i < keys.length; run++) {
            int key = keys[i];
            int sum = 0;
            for (; i < keys.length && keys[i] == key; i++) {
              sum += values[i];
            }
            unique[run] = key;
            results[run] = sum;
          }
        });
  }

  private static Sides unique(Device device, int length) {
    Runs runs = new Runs(device, length);
    return runs.sides(
        () -> device.unique(runs.ourKeys, runs.ourUnique, runs.count),
        (keys, values, unique, results) -> {
          for (int i = 0, run = 0; i < keys.length; i++) {
            if (i == 0 || keys[i] != keys[i - 1]) {
              unique[run++] = keys[i];
            }
          }
        });
  }

  private static Sides encode(Device device, int length) {
    Runs runs = new Runs(device, length);
    return runs.sides(
        () -> device.runLengthEncode(runs.ourKeys, runs.ourUnique, runs.ourResults, runs.count),
        (keys, values, unique, results) -> {
          for (int i = 1, start = 0, run = 0; i <= keys.length; i++) {
            if (i == keys.length || keys[i] != keys[start]) {
              unique[run] = keys[start];
              results[run++] = i - start;
              start = i;
            }
          }
        });
  }

  private interface RunLoop {
    void run(int[] keys, int[] values, int[] unique, int[] results);
  }

  /** Runs of keys with their values, and two outputs that start as zeros, on both sides. */
  private static final class Runs {
    final int[] keys;
    final int[] values;
    final IntArray ourKeys;
    final IntArray ourValues;
    final IntArray ourUnique;
    final IntArray ourResults;
    final LongArray count;

    Runs(Device device, int length) {
      keys = Element.INT.tabulate(length, i -> Input.mix(~i) % MEAN_RUN == 0 ? 1 : 0);
      Arrays.parallelPrefix(keys, Integer::sum);
      values = Element.INT.generate(Input.UNIFORM, length);
      ourKeys = device.copyOf(keys);
      ourValues = device.copyOf(values);
      ourUnique = device.ints(length);
      ourResults = device.ints(length);
      count = device.longs(1);
    }

    Sides sides(Runnable ours, RunLoop loop) {
      int[] unique = new int[keys.length];
      int[] results = new int[keys.length];
      return new Sides(
          ours,
          () -> loop.run(keys, values, unique, results),
          () ->
              Arrays.equals(ourUnique.toArray(), unique)
                  && Arrays.equals(ourResults.toArray(), results));
    }
  }
}

package io.upsweep.bench;

import io.upsweep.Device;
import io.upsweep.IntArray;
import io.upsweep.bench.Api.Prepared;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Every primitive on device arrays, through both Java APIs. Each case has a twin in C++ with input
 * of the same distribution, which gives it its peer and shows what the call from Java adds.
 */
final class CallCases {
  private static final int SEGMENT = 1000;
  private static final int KEY_BITS = 16;
  private static final int SEED = 9999;

  private record Job(Prepared call, Object expected) {}

  private final List<Case> cases = new ArrayList<>();

  private CallCases() {}

  static List<Case> all() {
    return new CallCases()
        .add("scan", CallCases::scan, 10, "scan-small/scan int forward 2^10")
        .add("scan", CallCases::scan, 26, "scan-large/scan int forward 2^26")
        .add(
            "segmented scan",
            CallCases::byFlags,
            "scan-segmented/scan int int flags, mean 1000, ",
            20,
            26)
        .add("multi-row scan", CallCases::byRows, "scan-segmented/scan int rows of 1000, ", 20, 26)
        .add("compact", CallCases::compact, "compact/compact int, int flags, 50% of ", 20, 24)
        .add("reduce", CallCases::reduce, "floor/reduce int sum ", 10, 24)
        .add("sort", sort(Input.UNIFORM), 10, "floor/sort int uniform 2^10")
        .add("sort", sort(Input.UNIFORM), "sort-small/sort int uniform ", 13, 17)
        .add("sort", sort(Input.UNIFORM), "sort-keys-32/sort int uniform ", 20, 26)
        .add("sort zipf", sort(Input.ZIPF), "sort-keys-32/sort int zipf ", 20)
        .add("sort timestamps", sort(Input.TIMESTAMPS), "sort-keys-32/sort int timestamps ", 20)
        .add("sort pairs", CallCases::sortPairs, "sort-small/sort int+int uniform ", 15)
        .add("sort pairs", CallCases::sortPairs, "sort-pairs-32/sort int+int uniform ", 20, 26)
        .add("sort by 16 bits", CallCases::sortByBits, "floor/sort uint 16 bits uniform ", 12, 26)
        .add("spmv float, rows", CallCases::multiplyFloats, 15, "spmv/spmv float 27-point 32^3")
        .add("spmv float, rows", CallCases::multiplyFloats, 21, "spmv/spmv float 27-point 128^3")
        // cuSPARSE has no such product of integers; floats take as many bytes.
        .add("spmv int, rows", CallCases::multiplyInts, 15, "spmv/spmv float 27-point 32^3")
        .add("spmv int, rows", CallCases::multiplyInts, 21, "spmv/spmv float 27-point 128^3")
        .add("rand", CallCases::random, "floor/rand ", 10, 26)
        .cases;
  }

  /** For twins whose names are {@code prefix} and the length. */
  private CallCases add(
      String label, BiFunction<Api, Integer, Job> job, String prefix, int... exponents) {
    for (int exponent : exponents) {
      add(label, job, exponent, prefix + Case.sizeLabel(1 << exponent));
    }
    return this;
  }

  private CallCases add(
      String label, BiFunction<Api, Integer, Job> job, int exponent, String twin) {
    cases.add(new Case("floor", "Java " + label, 1 << exponent, setup(TypedApi::new, job), twin));
    cases.add(new Case("floor", "JCudpp " + label, 1 << exponent, setup(CudppApi::new, job), twin));
    return this;
  }

  private static Case.Setup setup(Supplier<Api> opener, BiFunction<Api, Integer, Job> maker) {
    return (length, judge) -> {
      try (Api api = opener.get()) {
        Job job = maker.apply(api, length);
        Prepared call = job.call();
        judge.accept(
            new Contest(
                Contender.awaiting(api::synchronize, call.reset(), call.run()),
                List.of(),
                () -> Objects.deepEquals(call.result().get(), job.expected())));
      }
    };
  }

  private static int[] uniform(int length) {
    return Element.INT.generate(Input.UNIFORM, length);
  }

  private static int[] flags(int length, double probability) {
    return Element.INT.tabulate(length, i -> Input.toUnit(Input.mix(~i)) < probability ? 1 : 0);
  }

  private static int[] runningSums(int[] input, IntPredicate startsSegment) {
    int[] sums = new int[input.length];
    int sum = 0;
    for (int i = 0; i < input.length; i++) {
      sum = input[i] + (startsSegment.test(i) ? 0 : sum);
      sums[i] = sum;
    }
    return sums;
  }

  private static Job scan(Api api, int length) {
    int[] input = uniform(length);
    return new Job(api.scan(input), runningSums(input, i -> false));
  }

  private static Job byFlags(Api api, int length) {
    int[] input = uniform(length);
    int[] flags = flags(length, 1.0 / SEGMENT);
    return new Job(api.scanByFlags(input, flags), runningSums(input, i -> flags[i] != 0));
  }

  private static Job byRows(Api api, int length) {
    int[] input = uniform(length - length % SEGMENT);
    return new Job(api.scanRows(input, SEGMENT), runningSums(input, i -> i % SEGMENT == 0));
  }

  private static Job compact(Api api, int length) {
    int[] input = uniform(length);
    int[] flags = flags(length, 0.5);
    int[] kept =
        IntStream.range(0, length)
            .parallel()
            .filter(i -> flags[i] != 0)
            .map(i -> input[i])
            .toArray();
    return new Job(api.compact(input, flags), kept);
  }

  private static Job reduce(Api api, int length) {
    int[] input = uniform(length);
    return new Job(api.sum(input), new int[] {Arrays.stream(input).sum()});
  }

  private static BiFunction<Api, Integer, Job> sort(Input input) {
    return (api, length) -> {
      int[] keys = Element.INT.generate(input, length);
      return sorted(api.sort(keys), keys);
    };
  }

  /** The values are the keys' indices, so a stable sort orders by both. */
  private static Job sortPairs(Api api, int length) {
    int[] pairs = Arrays.copyOf(uniform(length), 2 * length);
    long[] joined = new long[length];
    Arrays.parallelSetAll(joined, i -> (long) pairs[i] << Integer.SIZE | i);
    Arrays.parallelSetAll(pairs, i -> i < length ? pairs[i] : i - length);
    Prepared call = api.sortPairs(pairs);
    Arrays.parallelSort(joined);
    Arrays.parallelSetAll(
        pairs, i -> (int) (i < length ? joined[i] >> Integer.SIZE : joined[i - length]));
    return new Job(call, pairs);
  }

  /** CUDPP's keyBits is a promise that the higher bits are zero. */
  private static Job sortByBits(Api api, int length) {
    int[] keys = Element.INT.tabulate(length, i -> Input.mix(i) >>> (Long.SIZE - KEY_BITS));
    return sorted(api.sort(keys, KEY_BITS), keys);
  }

  private static Job sorted(Prepared call, int[] uploadedKeys) {
    Arrays.parallelSort(uploadedKeys);
    return new Job(call, uploadedKeys);
  }

  private static Job multiplyFloats(Api api, int rows) {
    Sparsity shape = Sparsity.stencil(rows);
    float[] values = shape.values(Element.FLOAT);
    float[] x = Element.FLOAT.generate(Input.SMALL, shape.rows());
    float[] y = new float[x.length];
    shape.multiply(values, x, y, 0, y.length);
    return new Job(api.multiply(shape, values, x), y);
  }

  private static Job multiplyInts(Api api, int rows) {
    Sparsity shape = Sparsity.stencil(rows);
    int[] values = Element.INT.generate(Input.UNIFORM, shape.columns().length);
    int[] x = uniform(shape.rows());
    int[] y = new int[x.length];
    Arrays.parallelSetAll(
        y,
        row ->
            IntStream.range(shape.offsets()[row], shape.offsets()[row + 1])
                .map(i -> values[i] * x[shape.columns()[i]])
                .sum());
    return new Job(api.multiply(shape, values, x), y);
  }

  private static Job random(Api api, int length) {
    try (Device cpu = Device.cpu()) {
      IntArray stream = cpu.ints(length);
      cpu.randomMd5(SEED, stream);
      return new Job(api.random(SEED, length), stream.toArray());
    }
  }
}

package io.upsweep.bench;

import io.upsweep.Compact;
import io.upsweep.CompactPlan;
import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.IntArray;
import io.upsweep.LongArray;
import io.upsweep.Op;
import io.upsweep.Reduce;
import io.upsweep.ReducePlan;
import io.upsweep.Scan;
import io.upsweep.ScanPlan;
import io.upsweep.Sort;
import io.upsweep.SortPlan;
import io.upsweep.SparseMatrix;
import io.upsweep.Type;
import io.upsweep.TypedArray;
import java.util.function.BiConsumer;

/** The calls of {@code io.upsweep}. */
final class TypedApi implements Api {
  private final Device device = Device.best();

  @Override
  public Prepared scan(int[] input) {
    ScanPlan plan = scanPlan(input);
    return map(input, input.length, plan::run);
  }

  @Override
  public Prepared scanByFlags(int[] input, int[] flags) {
    ScanPlan plan = scanPlan(input);
    IntArray heads = device.copyOf(flags);
    return map(input, input.length, (in, out) -> plan.runByFlags(in, heads, out));
  }

  @Override
  public Prepared scanRows(int[] input, int rowLength) {
    ScanPlan plan = scanPlan(input);
    int rows = input.length / rowLength;
    return map(input, input.length, (in, out) -> plan.runRows(in, rows, rowLength, rowLength, out));
  }

  @Override
  public Prepared compact(int[] input, int[] flags) {
    CompactPlan plan = device.plan(Compact.of(Type.INT), input.length);
    IntArray in = device.copyOf(input);
    IntArray keep = device.copyOf(flags);
    IntArray out = device.ints(input.length);
    LongArray count = device.longs(1);
    return new Prepared(
        () -> plan.run(in, keep, out, count), () -> out.slice(0, count.get(0)).toArray());
  }

  @Override
  public Prepared sum(int[] input) {
    ReducePlan plan = device.plan(Reduce.of(Type.INT, Op.SUM), input.length);
    return map(input, 1, plan::run);
  }

  @Override
  public Prepared sort(int[] keys) {
    SortPlan plan = device.plan(Sort.of(Type.INT), keys.length);
    return map(keys, keys.length, plan::run);
  }

  @Override
  public Prepared sort(int[] keys, int keyBits) {
    SortPlan plan = device.plan(Sort.of(Type.INT).unsigned().keyBits(keyBits), keys.length);
    return map(keys, keys.length, plan::run);
  }

  @Override
  public Prepared sortPairs(int[] pairs) {
    int n = pairs.length / 2;
    SortPlan plan = device.plan(Sort.of(Type.INT, Type.INT), n);
    IntArray in = device.copyOf(pairs);
    IntArray out = device.ints(2 * n);
    IntArray keys = in.slice(0, n);
    IntArray values = in.slice(n, 2 * n);
    IntArray sortedKeys = out.slice(0, n);
    IntArray sortedValues = out.slice(n, 2 * n);
    return new Prepared(() -> plan.run(keys, values, sortedKeys, sortedValues), out::toArray);
  }

  @Override
  public Prepared multiply(Sparsity shape, float[] values, float[] x) {
    SparseMatrix matrix = device.csr(x.length, x.length, shape.offsets(), shape.columns(), values);
    return multiply(matrix, device.copyOf(x), device.floats(x.length));
  }

  @Override
  public Prepared multiply(Sparsity shape, int[] values, int[] x) {
    SparseMatrix matrix = device.csr(x.length, x.length, shape.offsets(), shape.columns(), values);
    return multiply(matrix, device.copyOf(x), device.ints(x.length));
  }

  private static Prepared multiply(SparseMatrix matrix, DeviceArray x, TypedArray<?, ?> y) {
    return new Prepared(() -> matrix.multiply(x, y), y::toArray);
  }

  @Override
  public Prepared random(int seed, int length) {
    IntArray out = device.ints(length);
    return new Prepared(() -> device.randomMd5(seed, out), out::toArray);
  }

  @Override
  public void synchronize() {
    device.synchronize();
  }

  @Override
  public void close() {
    device.close();
  }

  private ScanPlan scanPlan(int[] input) {
    return device.plan(Scan.of(Type.INT, Op.SUM), input.length);
  }

  private Prepared map(int[] input, int outputLength, BiConsumer<IntArray, IntArray> call) {
    IntArray in = device.copyOf(input);
    IntArray out = device.ints(outputLength);
    return new Prepared(() -> call.accept(in, out), out::toArray);
  }
}

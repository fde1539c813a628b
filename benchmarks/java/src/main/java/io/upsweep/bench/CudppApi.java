package io.upsweep.bench;

import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_COMPACT;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_RAND_MD5;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_REDUCE;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SCAN;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SEGMENTED_SCAN;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SORT_RADIX;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SPMVMULT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_FLOAT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_INT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_UINT;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToDevice;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.jcudpp.CUDPPConfiguration;
import jcuda.jcudpp.CUDPPHandle;
import jcuda.jcudpp.CUDPPOperator;
import jcuda.jcudpp.CUDPPOption;
import jcuda.jcudpp.JCudpp;
import jcuda.runtime.JCuda;

/** The calls of JCudpp. Every element here has four bytes. */
final class CudppApi implements Api {
  private final Deque<Runnable> cleanUps = new ArrayDeque<>();

  CudppApi() {
    JCuda.setExceptionsEnabled(true);
    JCudpp.setExceptionsEnabled(true);
  }

  @Override
  public Prepared scan(int[] input) {
    int n = input.length;
    CUDPPHandle plan = plan(CUDPP_SCAN, CUDPP_INT, n, 1);
    return map(input, n, (in, out) -> JCudpp.cudppScan(plan, out, in, n));
  }

  @Override
  public Prepared scanByFlags(int[] input, int[] flags) {
    int n = input.length;
    CUDPPHandle plan = plan(CUDPP_SEGMENTED_SCAN, CUDPP_INT, n, 1);
    Pointer heads = upload(flags);
    return map(input, n, (in, out) -> JCudpp.cudppSegmentedScan(plan, out, in, heads, n));
  }

  @Override
  public Prepared scanRows(int[] input, int rowLength) {
    int rows = input.length / rowLength;
    CUDPPHandle plan = plan(CUDPP_SCAN, CUDPP_INT, rowLength, rows);
    return map(
        input, input.length, (in, out) -> JCudpp.cudppMultiScan(plan, out, in, rowLength, rows));
  }

  @Override
  public Prepared compact(int[] input, int[] flags) {
    CUDPPHandle plan = plan(CUDPP_COMPACT, CUDPP_INT, input.length, 1);
    Pointer in = upload(input);
    Pointer keep = upload(flags);
    Pointer out = allocate(input.length);
    Pointer count = allocate(2); // a little-endian size_t
    return new Prepared(
        () -> JCudpp.cudppCompact(plan, out, count, in, keep, input.length),
        () -> download(out, download(count, 1)[0]));
  }

  @Override
  public Prepared sum(int[] input) {
    CUDPPHandle plan = plan(CUDPP_REDUCE, CUDPP_INT, input.length, 1);
    return map(input, 1, (in, out) -> JCudpp.cudppReduce(plan, out, in, input.length));
  }

  @Override
  public Prepared sort(int[] keys) {
    CUDPPHandle plan = plan(CUDPP_SORT_RADIX, CUDPP_INT, keys.length, 1);
    return inPlace(keys, data -> JCudpp.cudppSort(plan, data, null, Integer.SIZE, keys.length));
  }

  @Override
  public Prepared sort(int[] keys, int keyBits) {
    CUDPPHandle plan = plan(CUDPP_SORT_RADIX, CUDPP_UINT, keys.length, 1);
    return inPlace(keys, data -> JCudpp.cudppSort(plan, data, null, keyBits, keys.length));
  }

  @Override
  public Prepared sortPairs(int[] pairs) {
    int n = pairs.length / 2;
    CUDPPConfiguration config = configure(CUDPP_SORT_RADIX, CUDPP_INT);
    config.options = CUDPPOption.CUDPP_OPTION_KEY_VALUE_PAIRS;
    CUDPPHandle plan = plan(config, n, 1);
    return inPlace(pairs, keys -> JCudpp.cudppSort(plan, keys, keys.withByteOffset(bytes(n)), n));
  }

  @Override
  public Prepared multiply(Sparsity shape, float[] values, float[] x) {
    CUDPPHandle matrix = matrix(shape, CUDPP_FLOAT, Pointer.to(values));
    Pointer in = upload(Pointer.to(x), x.length);
    Pointer out = allocate(x.length);
    return new Prepared(
        () -> JCudpp.cudppSparseMatrixVectorMultiply(matrix, out, in),
        () -> {
          float[] y = new float[x.length];
          JCuda.cudaMemcpy(Pointer.to(y), out, bytes(y.length), cudaMemcpyDeviceToHost);
          return y;
        });
  }

  @Override
  public Prepared multiply(Sparsity shape, int[] values, int[] x) {
    CUDPPHandle matrix = matrix(shape, CUDPP_INT, Pointer.to(values));
    return map(x, x.length, (in, out) -> JCudpp.cudppSparseMatrixVectorMultiply(matrix, out, in));
  }

  @Override
  public Prepared random(int seed, int length) {
    CUDPPHandle plan = plan(CUDPP_RAND_MD5, CUDPP_UINT, length, 1);
    JCudpp.cudppRandSeed(plan, seed);
    Pointer out = allocate(length);
    return new Prepared(() -> JCudpp.cudppRand(plan, out, length), () -> download(out, length));
  }

  @Override
  public void synchronize() {
    JCuda.cudaStreamSynchronize(null);
  }

  @Override
  public void close() {
    cleanUps.forEach(Runnable::run);
  }

  private static long bytes(int length) {
    return (long) length * Sizeof.INT;
  }

  private static CUDPPConfiguration configure(int algorithm, int datatype) {
    CUDPPConfiguration config = new CUDPPConfiguration();
    config.algorithm = algorithm;
    config.datatype = datatype;
    config.op = CUDPPOperator.CUDPP_ADD;
    config.options = algorithm == CUDPP_SORT_RADIX ? CUDPPOption.CUDPP_OPTION_KEYS_ONLY : 0;
    return config;
  }

  private CUDPPHandle plan(int algorithm, int datatype, int length, int rows) {
    return plan(configure(algorithm, datatype), length, rows);
  }

  private CUDPPHandle plan(CUDPPConfiguration config, int length, int rows) {
    CUDPPHandle plan = new CUDPPHandle();
    JCudpp.cudppPlan(plan, config, length, rows, rows > 1 ? length : 0);
    cleanUps.push(() -> JCudpp.cudppDestroyPlan(plan));
    return plan;
  }

  private CUDPPHandle matrix(Sparsity shape, int datatype, Pointer values) {
    CUDPPHandle matrix = new CUDPPHandle();
    JCudpp.cudppSparseMatrix(
        matrix,
        configure(CUDPP_SPMVMULT, datatype),
        shape.columns().length,
        shape.rows(),
        values,
        Pointer.to(shape.offsets()),
        Pointer.to(shape.columns()));
    cleanUps.push(() -> JCudpp.cudppDestroySparseMatrix(matrix));
    return matrix;
  }

  private Prepared map(int[] input, int outputLength, BiConsumer<Pointer, Pointer> call) {
    Pointer in = upload(input);
    Pointer out = allocate(outputLength);
    return new Prepared(() -> call.accept(in, out), () -> download(out, outputLength));
  }

  private Prepared inPlace(int[] input, Consumer<Pointer> call) {
    Pointer original = upload(input);
    Pointer data = allocate(input.length);
    return new Prepared(
        () -> JCuda.cudaMemcpy(data, original, bytes(input.length), cudaMemcpyDeviceToDevice),
        () -> call.accept(data),
        () -> download(data, input.length));
  }

  private Pointer allocate(int length) {
    Pointer memory = new Pointer();
    JCuda.cudaMalloc(memory, bytes(length));
    cleanUps.push(() -> JCuda.cudaFree(memory));
    return memory;
  }

  private Pointer upload(int[] source) {
    return upload(Pointer.to(source), source.length);
  }

  private Pointer upload(Pointer source, int length) {
    Pointer memory = allocate(length);
    JCuda.cudaMemcpy(memory, source, bytes(length), cudaMemcpyHostToDevice);
    return memory;
  }

  private static int[] download(Pointer source, int length) {
    int[] array = new int[length];
    JCuda.cudaMemcpy(Pointer.to(array), source, bytes(length), cudaMemcpyDeviceToHost);
    return array;
  }
}

package jcuda.jcudpp;

import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_COMPACT;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_REDUCE;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SCAN;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SEGMENTED_SCAN;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SORT_MERGE;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SORT_RADIX;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SPMVMULT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_FLOAT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_INT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_UINT;
import static jcuda.jcudpp.CUDPPOption.CUDPP_OPTION_BACKWARD;
import static jcuda.jcudpp.CUDPPOption.CUDPP_OPTION_EXCLUSIVE;
import static jcuda.jcudpp.CUDPPOption.CUDPP_OPTION_KEYS_ONLY;
import static jcuda.jcudpp.CUDPPResult.CUDPP_ERROR_INVALID_PLAN;
import static jcuda.jcudpp.JCudpp.cudppCompact;
import static jcuda.jcudpp.JCudpp.cudppDestroyPlan;
import static jcuda.jcudpp.JCudpp.cudppDestroySparseMatrix;
import static jcuda.jcudpp.JCudpp.cudppMergeSort;
import static jcuda.jcudpp.JCudpp.cudppMultiScan;
import static jcuda.jcudpp.JCudpp.cudppPlan;
import static jcuda.jcudpp.JCudpp.cudppRadixSort;
import static jcuda.jcudpp.JCudpp.cudppReduce;
import static jcuda.jcudpp.JCudpp.cudppScan;
import static jcuda.jcudpp.JCudpp.cudppSegmentedScan;
import static jcuda.jcudpp.JCudpp.cudppSort;
import static jcuda.jcudpp.JCudpp.cudppSparseMatrix;
import static jcuda.jcudpp.JCudpp.cudppSparseMatrixVectorMultiply;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.runtime.JCuda;
import org.junit.jupiter.api.Test;

class DeviceMemoryTest extends CudppFixture {
  @Test
  void theClassicProgramRuns() {
    int n = 100_000;
    float[] data = new float[n];
    Arrays.fill(data, 1);
    Pointer device = new Pointer();
    ok(JCuda.cudaMalloc(device, n * Sizeof.FLOAT));
    ok(JCuda.cudaMemcpy(device, Pointer.to(data), n * Sizeof.FLOAT, cudaMemcpyHostToDevice));
    CUDPPHandle plan = new CUDPPHandle();
    ok(cudppPlan(plan, config(CUDPP_SCAN, CUDPP_FLOAT, CUDPP_OPTION_EXCLUSIVE), n, 1, 0));
    ok(cudppScan(plan, device, device, n));
    ok(JCuda.cudaMemcpy(Pointer.to(data), device, n * Sizeof.FLOAT, cudaMemcpyDeviceToHost));
    ok(cudppDestroyPlan(plan));
    ok(JCuda.cudaFree(device));
    assertTrue(IntStream.range(0, n).allMatch(i -> data[i] == i));
  }

  @Test
  void theScanFamilyPassesEachArgumentOn() {
    Pointer in = onDevice(1, 2, 3, 4, 5);
    Pointer flags = onDevice(1, 0, 1, 0, 0);
    Pointer out = onDevice(new int[5]);
    ok(cudppMultiScan(plan(config(CUDPP_SCAN, CUDPP_INT, 0), 2, 3), out, in, 2, 2));
    assertArrayEquals(new int[] {1, 3, 0, 4, 9}, read(out, 5));

    ok(
        cudppSegmentedScan(
            plan(CUDPP_SEGMENTED_SCAN, CUDPP_INT, CUDPP_OPTION_BACKWARD), out, in, flags, 5));
    assertArrayEquals(new int[] {3, 2, 12, 9, 5}, read(out, 5));

    Pointer count = onDevice(-1, -1);
    ok(cudppCompact(plan(CUDPP_COMPACT, CUDPP_INT, 0), out, count, in, flags, 5));
    assertArrayEquals(new int[] {1, 3, 12, 9, 5}, read(out, 5));
    assertArrayEquals(new int[] {2, 0}, read(count, 2));

    CUDPPConfiguration product = config(CUDPP_REDUCE, CUDPP_INT, 0);
    product.op = CUDPPOperator.CUDPP_MULTIPLY;
    ok(cudppReduce(plan(product, 1, 0), out.withByteOffset(4), in.withByteOffset(8), 3));
    assertArrayEquals(new int[] {1, 60}, read(out, 2));
  }

  @Test
  void everyGenerationSorts() {
    CUDPPHandle radix = plan(CUDPP_SORT_RADIX, CUDPP_INT, CUDPP_OPTION_BACKWARD);
    CUDPPHandle merge = plan(CUDPP_SORT_MERGE, CUDPP_UINT, CUDPP_OPTION_KEYS_ONLY);
    Pointer keys = onDevice(5, -1, 5, 7);
    Pointer values = onDevice(0, 1, 2, 3);
    ok(cudppSort(radix, keys, values, 4));
    assertArrayEquals(new int[] {3, 0, 2, 1}, read(values, 4));
    ok(cudppSort(radix, keys, values, 32, 4));
    assertArrayEquals(new int[] {1, 0, 2, 3}, read(values, 4));
    ok(cudppRadixSort(radix, keys, values, 4));
    assertArrayEquals(new int[] {7, 5, 5, -1}, read(keys, 4));
    ok(cudppMergeSort(merge, keys, null, 4));
    assertArrayEquals(new int[] {5, 5, 7, -1}, read(keys, 4));
    assertFails(CUDPP_ERROR_INVALID_PLAN, "SORT_MERGE", cudppRadixSort(merge, keys, null, 4));
  }

  @Test
  void pinnedMemoryServesAsDataAndAsAMatrix() {
    Pointer pinned = new Pointer();
    ok(JCuda.cudaHostAlloc(pinned, 8, JCuda.cudaHostAllocMapped));
    pinned.getByteBuffer().putInt(2).putInt(3);
    ok(cudppScan(plan(CUDPP_SCAN, CUDPP_INT, 0), pinned, pinned, 2));
    CUDPPHandle matrix = new CUDPPHandle();
    ok(
        cudppSparseMatrix(
            library(),
            matrix,
            config(CUDPP_SPMVMULT, CUDPP_INT, 0),
            2,
            1,
            pinned,
            Pointer.to(new int[] {0}),
            Pointer.to(new int[] {1, 0})));
    ok(JCuda.cudaFreeHost(pinned));

    Pointer y = onDevice(99);
    ok(cudppSparseMatrixVectorMultiply(matrix, y, onDevice(1, 10)));
    assertArrayEquals(new int[] {25}, read(y, 1));
    ok(cudppDestroySparseMatrix(matrix));
  }

  @Test
  void badPointersAreRefused() {
    CUDPPHandle scan = plan(CUDPP_SCAN, CUDPP_INT, 0);
    Pointer data = onDevice(1, 2);
    Pointer freed = new Pointer();
    ok(JCuda.cudaMalloc(freed, 8));
    ok(JCuda.cudaFree(freed));
    assertIllegal("freed", cudppScan(scan, freed, data, 2));
    assertIllegal("out: is null", cudppScan(scan, new Pointer(), data, 2));
    assertIllegal("12 bytes", cudppScan(scan, data, data, 3));
    assertIllegal("in: ", cudppScan(scan, data, data.withByteOffset(1L << 50), 1));
    assertIllegal("negative", cudppScan(scan, data, data, -1));
    Pointer twoBytes = onDevice(0).withByteOffset(2);
    assertIllegal(
        "numValid: its memory is too short",
        cudppCompact(plan(CUDPP_COMPACT, CUDPP_INT, 0), data, twoBytes, data, onDevice(1, 1), 2));
    assertArrayEquals(new int[] {1, 2}, read(data, 2));
  }

  @Test
  void plansWorkAfterEachReset() {
    for (int round = 0; round < 2; round++) {
      int[] keys = {3, 1, 2};
      CUDPPHandle sort = plan(CUDPP_SORT_RADIX, CUDPP_INT, CUDPP_OPTION_KEYS_ONLY);
      ok(cudppRadixSort(sort, Pointer.to(keys), null, 3));
      assertArrayEquals(new int[] {1, 2, 3}, keys);
      ok(JCuda.cudaDeviceReset());
    }
    theClassicProgramRuns();
  }

  @Test
  void sixteenThreadsMakeUseAndDestroyEachOthersPlans() throws Exception {
    ExecutorService makers = Executors.newFixedThreadPool(16);
    ExecutorService users = Executors.newFixedThreadPool(16);
    try {
      List<Callable<Future<?>>> tasks =
          IntStream.range(0, 96)
              .<Callable<Future<?>>>mapToObj(
                  seed ->
                      () -> {
                        CUDPPHandle plan = new CUDPPHandle();
                        ok(
                            cudppPlan(
                                plan,
                                config(CUDPP_SORT_RADIX, CUDPP_INT, CUDPP_OPTION_KEYS_ONLY),
                                5000,
                                1,
                                0));
                        sortRandomKeys(plan, seed);
                        return users.submit(
                            () -> {
                              sortRandomKeys(plan, -seed);
                              ok(cudppDestroyPlan(plan));
                            });
                      })
              .toList();
      for (Future<Future<?>> made : makers.invokeAll(tasks)) {
        made.get().get();
      }
    } finally {
      makers.shutdown();
      users.shutdown();
    }
  }

  private void sortRandomKeys(CUDPPHandle plan, int seed) {
    int[] keys = new Random(seed).ints(5000 + seed).toArray();
    Pointer device = onDevice(keys);
    ok(cudppRadixSort(plan, device, null, keys.length));
    Arrays.sort(keys);
    assertArrayEquals(keys, read(device, keys.length));
  }
}

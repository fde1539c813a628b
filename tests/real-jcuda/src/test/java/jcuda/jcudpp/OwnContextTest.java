package jcuda.jcudpp;

import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxGetCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SORT_RADIX;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_INT;
import static jcuda.jcudpp.CUDPPOption.CUDPP_OPTION_KEYS_ONLY;
import static jcuda.jcudpp.CUDPPResult.CUDPP_ERROR_UNKNOWN;
import static jcuda.jcudpp.JCudpp.cudppDestroyPlan;
import static jcuda.jcudpp.JCudpp.cudppPlan;
import static jcuda.jcudpp.JCudpp.cudppRadixSort;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.runtime.JCuda;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** JCudpp in a program that uses the driver API, under a context of its own. */
class OwnContextTest extends CudppFixture {
  private static final int LENGTH = 300_000;

  private final int[] keys = new Random(1).ints(LENGTH).toArray();
  private final CUcontext context = new CUcontext();
  private final CUdeviceptr memory = new CUdeviceptr();
  private final CUDPPHandle sort = new CUDPPHandle();

  @BeforeEach
  void planInANewContext() {
    CUdevice device = new CUdevice();
    ok(cuInit(0));
    ok(cuDeviceGet(device, 0));
    ok(cuCtxCreate(context, 0, device));
    ok(cuMemAlloc(memory, 4L * LENGTH));
    ok(cuMemcpyHtoD(memory, Pointer.to(keys), 4L * LENGTH));
    ok(cudppPlan(sort, config(CUDPP_SORT_RADIX, CUDPP_INT, CUDPP_OPTION_KEYS_ONLY), LENGTH, 1, 0));
  }

  @AfterEach
  void destroyTheContextBeforeItsPlan() {
    assertEquals(context, currentContext());
    ok(cuCtxDestroy(context));
    assertFails(CUDPP_ERROR_UNKNOWN, "destroyed", cudppRadixSort(sort, memory, null, LENGTH));
    ok(cudppDestroyPlan(sort));
  }

  @Test
  void sortsMemoryFromTheDriver() {
    assertIllegal("ends after", cudppRadixSort(sort, memory.withByteOffset(4), null, LENGTH));
    ok(cudppRadixSort(sort, memory, null, LENGTH));
    assertSorted();
    ok(JCuda.cudaFree(memory));
    assertIllegal("freed", cudppRadixSort(sort, memory, null, LENGTH));
  }

  @Test
  void aThreadWithoutAContextUsesThePlansAndIsLeftWithNone() throws Exception {
    CompletableFuture.runAsync(
            () -> {
              ok(cudppRadixSort(sort, memory, null, LENGTH));
              assertEquals(new CUcontext(), currentContext());
            },
            task -> new Thread(task).start())
        .get();
    assertSorted();
  }

  @Test
  void stagesJavaArraysInThatContext() {
    int[] sorted = keys.clone();
    ok(cudppRadixSort(sort, Pointer.to(sorted), null, LENGTH));
    Arrays.sort(keys);
    assertArrayEquals(keys, sorted);
  }

  private void assertSorted() {
    int[] sorted = new int[LENGTH];
    ok(cuMemcpyDtoH(Pointer.to(sorted), memory, 4L * LENGTH));
    Arrays.sort(keys);
    assertArrayEquals(keys, sorted);
  }

  private CUcontext currentContext() {
    CUcontext current = new CUcontext();
    ok(cuCtxGetCurrent(current));
    return current;
  }
}

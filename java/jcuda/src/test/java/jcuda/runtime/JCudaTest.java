package jcuda.runtime;

import static jcuda.runtime.JCuda.cudaDeviceGetAttribute;
import static jcuda.runtime.JCuda.cudaDeviceMapHost;
import static jcuda.runtime.JCuda.cudaDeviceReset;
import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaDriverGetVersion;
import static jcuda.runtime.JCuda.cudaEventCreate;
import static jcuda.runtime.JCuda.cudaEventDestroy;
import static jcuda.runtime.JCuda.cudaEventElapsedTime;
import static jcuda.runtime.JCuda.cudaEventQuery;
import static jcuda.runtime.JCuda.cudaEventRecord;
import static jcuda.runtime.JCuda.cudaEventSynchronize;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaFreeHost;
import static jcuda.runtime.JCuda.cudaGetDevice;
import static jcuda.runtime.JCuda.cudaGetDeviceCount;
import static jcuda.runtime.JCuda.cudaGetDeviceProperties;
import static jcuda.runtime.JCuda.cudaGetErrorString;
import static jcuda.runtime.JCuda.cudaGetLastError;
import static jcuda.runtime.JCuda.cudaHostAlloc;
import static jcuda.runtime.JCuda.cudaHostAllocMapped;
import static jcuda.runtime.JCuda.cudaHostGetDevicePointer;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMallocHost;
import static jcuda.runtime.JCuda.cudaMallocManaged;
import static jcuda.runtime.JCuda.cudaMallocPitch;
import static jcuda.runtime.JCuda.cudaMemAttachGlobal;
import static jcuda.runtime.JCuda.cudaMemAttachHost;
import static jcuda.runtime.JCuda.cudaMemGetInfo;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpy2D;
import static jcuda.runtime.JCuda.cudaMemcpyAsync;
import static jcuda.runtime.JCuda.cudaMemset;
import static jcuda.runtime.JCuda.cudaMemset2D;
import static jcuda.runtime.JCuda.cudaMemsetAsync;
import static jcuda.runtime.JCuda.cudaPeekAtLastError;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcuda.runtime.JCuda.cudaSetDeviceFlags;
import static jcuda.runtime.JCuda.cudaStreamAddCallback;
import static jcuda.runtime.JCuda.cudaStreamAttachMemAsync;
import static jcuda.runtime.JCuda.cudaStreamCreate;
import static jcuda.runtime.JCuda.cudaStreamCreateWithFlags;
import static jcuda.runtime.JCuda.cudaStreamDestroy;
import static jcuda.runtime.JCuda.cudaStreamNonBlocking;
import static jcuda.runtime.JCuda.cudaStreamQuery;
import static jcuda.runtime.JCuda.cudaStreamSynchronize;
import static jcuda.runtime.JCuda.cudaStreamWaitEvent;
import static jcuda.runtime.JCuda.setExceptionsEnabled;
import static jcuda.runtime.JCuda.setLogLevel;
import static jcuda.runtime.cudaError.cudaErrorInvalidDevice;
import static jcuda.runtime.cudaError.cudaErrorInvalidMemcpyDirection;
import static jcuda.runtime.cudaError.cudaErrorInvalidPitchValue;
import static jcuda.runtime.cudaError.cudaErrorInvalidResourceHandle;
import static jcuda.runtime.cudaError.cudaErrorInvalidValue;
import static jcuda.runtime.cudaError.cudaErrorMemoryAllocation;
import static jcuda.runtime.cudaError.cudaSuccess;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDefault;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToDevice;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.Device;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jcuda.CudaException;
import jcuda.LogLevel;
import jcuda.Pointer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JCudaTest {
  private final Pointer device = new Pointer();

  @BeforeEach
  void allocateSixteenBytes() {
    setLogLevel(LogLevel.LOG_QUIET);
    ok(cudaMalloc(device, 16));
    ok(cudaMemcpy(device, Pointer.to(new int[] {1, 2, 3, 4}), 16, cudaMemcpyHostToDevice));
  }

  @AfterEach
  void free() {
    setExceptionsEnabled(false);
    ok(cudaFree(device));
  }

  private static void ok(int result) {
    assertEquals("cudaSuccess", cudaError.stringFor(result));
  }

  private static void invalid(int result) {
    assertEquals(cudaErrorInvalidValue, result);
  }

  private static int[] read(Pointer source) {
    int[] ints = new int[4];
    ok(cudaMemcpy(Pointer.to(ints), source, 16, cudaMemcpyDefault));
    return ints;
  }

  @Test
  void theDeviceIsTheOneThatUpsweepPicks() {
    int[] value = {-1};
    cudaDeviceProp properties = new cudaDeviceProp();
    ok(cudaGetDevice(value));
    ok(cudaGetDeviceProperties(properties, value[0]));
    try (Device best = Device.best()) {
      assertEquals(best.name(), properties.getName());
      ok(cudaDriverGetVersion(value));
      assertEquals(best.isGpu(), value[0] > 0);
    }
    assertTrue(properties.major >= 7);
    assertTrue(properties.toFormattedString().contains("\n    warpSize=32\n"));
    ok(cudaSetDeviceFlags(cudaDeviceMapHost));

    long[] free = {0};
    long[] total = {0};
    ok(cudaMemGetInfo(free, total));
    assertTrue(0 < free[0] && free[0] < total[0]);
    ok(cudaGetDeviceCount(value));
    assertEquals(cudaErrorInvalidDevice, cudaSetDevice(value[0]));
    invalid(cudaDeviceGetAttribute(value, -1, 0));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1000, (1 << 20) + 1, (3 << 20) + 5})
  void bytesSurviveATripThroughEveryKindOfMemory(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    Pointer first = new Pointer();
    Pointer pinned = new Pointer();
    Pointer managed = new Pointer();
    ok(cudaMalloc(first, size + 3));
    ok(cudaMallocHost(pinned, size));
    ok(cudaMallocManaged(managed, size, cudaMemAttachGlobal));
    Pointer direct = Pointer.to(ByteBuffer.allocateDirect(size + 1)).withByteOffset(1);
    Pointer odd = first.withByteOffset(3);
    Pointer array = Pointer.to(new byte[size + 2]).withByteOffset(2);
    byte[] back = new byte[size];

    Pointer from = Pointer.to(bytes);
    for (Pointer to :
        new Pointer[] {odd, pinned, managed, direct, pinned, odd, array, Pointer.to(back)}) {
      ok(cudaMemcpy(to, from, size, cudaMemcpyDefault));
      if (from.getByteBuffer() == null) {
        ok(cudaMemset(from, 0, size));
      }
      from = to;
    }
    assertArrayEquals(bytes, back);
    ok(cudaFree(first));
    ok(cudaFreeHost(pinned));
    ok(cudaFree(managed));
  }

  @Test
  void pitchedCopiesAndFillsLeaveTheGaps() {
    Pointer rows = new Pointer();
    long[] pitch = {0};
    ok(cudaMallocPitch(rows, pitch, 8, 2));
    ok(
        cudaMemcpy2D(
            rows, pitch[0], Pointer.to(new int[] {5, 6, 7, 8}), 8, 8, 2, cudaMemcpyHostToDevice));
    ok(cudaMemset2D(rows, pitch[0], 0xff, 4, 2));
    int[] back = new int[5];
    ok(cudaMemcpy2D(Pointer.to(back), 12, rows, pitch[0], 8, 2, cudaMemcpyDeviceToHost));
    assertArrayEquals(new int[] {-1, 6, 0, -1, 8}, back);
    ok(cudaMemcpy2D(device, 8, rows.withByteOffset(4), pitch[0], 4, 2, cudaMemcpyDeviceToDevice));
    assertArrayEquals(new int[] {6, 2, 8, 4}, read(device));

    assertEquals(cudaErrorInvalidPitchValue, cudaMemset2D(rows, 4, 0, 8, 2));
    invalid(cudaMemset2D(rows, pitch[0], 0, 8, 3));
    ok(cudaFree(rows));
    assertEquals(cudaErrorMemoryAllocation, cudaMallocPitch(rows, pitch, 1L << 32, 1L << 32));
  }

  @Test
  void pitchedRowsCrossThePiecesOfALargeCopy() {
    for (int width : new int[] {1001, 600_001}) {
      int height = 3_000_000 / width;
      int[] ints = new SplittableRandom(width).ints((long) width * height).toArray();
      Pointer rows = new Pointer();
      long[] pitch = {0};
      long bytes = 4L * width;
      ok(cudaMallocPitch(rows, pitch, bytes, height));
      ok(
          cudaMemcpy2D(
              rows, pitch[0], Pointer.to(ints), bytes, bytes, height, cudaMemcpyHostToDevice));
      int[] row = new int[width];
      Pointer last = rows.withByteOffset(pitch[0] * (height - 1));
      ok(cudaMemcpy(Pointer.to(row), last, bytes, cudaMemcpyDeviceToHost));
      assertArrayEquals(Arrays.copyOfRange(ints, ints.length - width, ints.length), row);
      int[] back = new int[ints.length];
      ok(
          cudaMemcpy2D(
              Pointer.to(back), bytes, rows, pitch[0], bytes, height, cudaMemcpyDeviceToHost));
      assertArrayEquals(ints, back);
      ok(cudaFree(rows));
    }
  }

  @Test
  void pinnedMemoryHasAViewUntilItIsFreed() {
    Pointer pinned = new Pointer();
    Pointer mapped = new Pointer();
    ok(cudaHostAlloc(pinned, 16, cudaHostAllocMapped));
    ok(cudaHostGetDevicePointer(mapped, pinned, 0));
    ok(cudaMemcpy(mapped, device, 16, cudaMemcpyDeviceToDevice));
    assertEquals(3, pinned.getByteBuffer(8, 4).getInt());
    assertNull(device.getByteBuffer());

    Pointer stale = pinned.withByteOffset(4);
    invalid(cudaFree(pinned));
    ok(cudaFreeHost(pinned));
    assertNull(pinned.getByteBuffer());
    invalid(cudaMemcpy(stale, device, 4, cudaMemcpyDeviceToHost));
    invalid(cudaFreeHost(pinned));
  }

  @Test
  @Tag("large")
  void pinnedMemoryMayExceedTwoGibibytes() {
    Pointer pinned = new Pointer();
    ok(cudaMallocHost(pinned, (1L << 31) + 16));
    ok(cudaMemcpy(pinned.withByteOffset(1L << 31), device, 16, cudaMemcpyDeviceToHost));
    assertArrayEquals(new int[] {1, 2, 3, 4}, read(pinned.withByteOffset(1L << 31)));
    ok(cudaFreeHost(pinned));
  }

  @Test
  void arraysOfPointersCarryAddressesBothWays() {
    Pointer table = new Pointer();
    Pointer target = new Pointer();
    ok(cudaMalloc(table, 8));
    ok(cudaMemcpy(table, Pointer.to(device.withByteOffset(4)), 8, cudaMemcpyHostToDevice));
    ok(cudaMemcpy(Pointer.to(target), table, 8, cudaMemcpyDeviceToHost));
    assertArrayEquals(new int[] {1, 2, 3, 4}, read(target.withByteOffset(-4)));
    Pointer[] unfilled = new Pointer[1];
    ok(cudaMemcpy(Pointer.to(unfilled), table, 8, cudaMemcpyDeviceToHost));
    assertEquals(target, unfilled[0]);
    ok(cudaFree(table));
  }

  @Test
  void badPointersAndCountsGiveCodesAndChangeNothing() {
    Pointer array = Pointer.to(new int[3]);
    invalid(cudaMemcpy(device, array, 16, cudaMemcpyHostToDevice));
    invalid(cudaMemcpy(array, device, 16, cudaMemcpyDeviceToHost));
    invalid(cudaMemcpy(array.withByteOffset(-4), device, 4, cudaMemcpyDeviceToHost));
    invalid(cudaMemcpy(device.withByteOffset(8), array, 12, cudaMemcpyHostToDevice));
    invalid(cudaMemcpy(device, array, -1, cudaMemcpyHostToDevice));
    invalid(cudaMemcpy(array, device, 4, cudaMemcpyHostToDevice));
    invalid(cudaMemcpy(new Pointer(), array, 4, cudaMemcpyHostToDevice));
    invalid(cudaMemcpy(array, new Pointer().withByteOffset(4096), 4, cudaMemcpyDefault));
    invalid(
        cudaMemcpy(
            Pointer.to(ByteBuffer.allocateDirect(4).asReadOnlyBuffer()),
            device,
            4,
            cudaMemcpyDeviceToHost));
    assertEquals(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, array, 4, 5));
    invalid(cudaMemset(device, 0, 17));
    invalid(cudaMemset(array, 0, 4));
    assertArrayEquals(new int[] {1, 2, 3, 4}, read(device));
  }

  @Test
  void onlyTheStartOfALiveAllocationIsFreed() {
    Pointer memory = new Pointer();
    ok(cudaFree(memory));
    ok(cudaMalloc(memory, 64));
    invalid(cudaFree(memory.withByteOffset(8)));
    invalid(cudaFreeHost(memory));
    invalid(cudaFree(Pointer.to(new int[1])));
    ok(cudaFree(memory));
    invalid(cudaFree(memory));
    invalid(cudaMemset(memory, 0, 4));
    assertEquals(cudaErrorMemoryAllocation, cudaMalloc(memory, 1L << 47));
    assertEquals(cudaErrorMemoryAllocation, cudaMalloc(memory, -1));
    assertEquals(new Pointer(), memory);
  }

  @Test
  void streamsOrderCopiesEventsAndCallbacks() throws Exception {
    cudaStream_t stream = new cudaStream_t();
    cudaEvent_t start = new cudaEvent_t();
    cudaEvent_t end = new cudaEvent_t();
    Pointer managed = new Pointer();
    float[] ms = {-1};
    ok(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    ok(cudaEventCreate(start));
    ok(cudaEventCreate(end));
    ok(cudaMallocManaged(managed, 16, cudaMemAttachHost));
    assertEquals(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(ms, start, end));

    CompletableFuture<String> seen = new CompletableFuture<>();
    ok(cudaEventRecord(start, null));
    ok(cudaStreamWaitEvent(stream, start, 0));
    ok(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachGlobal));
    ok(cudaMemsetAsync(device, 0, 4, stream));
    ok(cudaMemcpyAsync(managed, device, 16, cudaMemcpyDefault, stream));
    ok(
        cudaStreamAddCallback(
            stream,
            (on, status, text) ->
                seen.complete(text + " " + status + " " + managed.getByteBuffer().getLong()),
            "data",
            0));
    ok(cudaEventRecord(end, stream));
    assertEquals("data 0 " + (2L << 32), seen.get(1, TimeUnit.MINUTES));
    ok(cudaEventSynchronize(end));
    ok(cudaEventQuery(end));
    ok(cudaStreamSynchronize(stream));
    ok(cudaStreamQuery(stream));
    ok(cudaEventElapsedTime(ms, start, end));
    assertTrue(ms[0] > 0);

    ok(cudaFree(managed));
    ok(cudaEventDestroy(start));
    ok(cudaEventDestroy(end));
    ok(cudaStreamDestroy(stream));
    assertEquals(cudaErrorInvalidResourceHandle, cudaEventRecord(end, null));
    assertEquals(cudaErrorInvalidResourceHandle, cudaMemsetAsync(device, 0, 4, stream));
    assertEquals(cudaErrorInvalidResourceHandle, cudaStreamDestroy(stream));
  }

  @Test
  void aResetFreesAllMemoryAndTheDeviceWorksAgain() {
    cudaStream_t stream = new cudaStream_t();
    ok(cudaStreamCreate(stream));
    ok(cudaDeviceReset());
    invalid(cudaMemset(device, 0, 4));
    ok(cudaStreamDestroy(stream));
    allocateSixteenBytes();
    assertArrayEquals(new int[] {1, 2, 3, 4}, read(device));
  }

  @Test
  void failuresAreRememberedAndThrownOnRequest() {
    invalid(cudaMemset(device, 0, 17));
    ok(cudaDeviceSynchronize());
    invalid(cudaPeekAtLastError());
    invalid(cudaGetLastError());
    ok(cudaGetLastError());
    assertEquals("no error", cudaGetErrorString(cudaSuccess));
    assertEquals(
        "Parameter 'src' is null for cudaMemcpy",
        assertThrows(NullPointerException.class, () -> cudaMemcpy(device, null, 0, 0))
            .getMessage());

    setExceptionsEnabled(true);
    CudaException thrown = assertThrows(CudaException.class, () -> cudaMemset(device, 0, 17));
    assertEquals("cudaErrorInvalidValue", thrown.getMessage());
    assertTrue(thrown.getCause().getMessage().contains("17 bytes"));
  }
}

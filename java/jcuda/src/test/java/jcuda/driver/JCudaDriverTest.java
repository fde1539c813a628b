package jcuda.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUresult.*;
import static jcuda.driver.JCudaDriver.*;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import jcuda.CudaException;
import jcuda.Gpus;
import jcuda.LogLevel;
import jcuda.Pointer;
import jcuda.nvrtc.JNvrtc;
import jcuda.nvrtc.nvrtcProgram;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaStream_t;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

@EnabledIf(Gpus.PRESENT)
class JCudaDriverTest {
  private static final String SOURCE =
      """
      __constant__ int weights[2] = {1, 0};
      __device__ int calls;
      extern "C" __global__ void add(int n, int* x, long long amount) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) x[i] = x[i] * weights[0] + int(amount >> 32) + weights[1];
        if (i == 0) ++calls;
      }
      """;

  private final CUdevice device = new CUdevice();
  private final CUcontext context = new CUcontext();
  private final CUmodule module = new CUmodule();
  private final CUfunction add = new CUfunction();
  private final CUdeviceptr memory = new CUdeviceptr();
  private final String[] ptx = new String[1];

  @BeforeEach
  void startAsTheClassicProgramDoes(@TempDir Path folder) throws Exception {
    nvrtcProgram program = new nvrtcProgram();
    JNvrtc.nvrtcCreateProgram(program, SOURCE, null, 0, null, null);
    JNvrtc.nvrtcCompileProgram(program, 0, null);
    JNvrtc.nvrtcGetPTX(program, ptx);
    Path file =
        Files.writeString(folder.resolve("a b.ptx"), "\ufeff" + ptx[0].replace("\n", "\r\n"));

    setLogLevel(LogLevel.LOG_QUIET);
    setExceptionsEnabled(true);
    cuInit(0);
    cuDeviceGet(device, 0);
    cuCtxCreate(context, 0, device);
    cuModuleLoad(module, file.toString());
    cuModuleGetFunction(add, module, "add");
    cuMemAlloc(memory, 16);
    cuMemcpyHtoD(memory, Pointer.to(new int[] {1, 2, 3, 4}), 16);
  }

  @AfterEach
  void destroyTheContextWithItsModule() {
    cuCtxDestroy(context);
    assertFails(CUDA_ERROR_INVALID_CONTEXT, "destroyed", () -> cuCtxSetCurrent(context));
    assertFails(CUDA_ERROR_INVALID_HANDLE, "module", () -> cuModuleUnload(module));
    assertFails(CUDA_ERROR_INVALID_HANDLE, "function", () -> launch(1, null, arguments(memory)));
    setExceptionsEnabled(false);
  }

  @Test
  void launchesOnMemoryStreamsAndVariables() {
    launch(2, null, arguments(memory.withByteOffset(4)));
    cuCtxSynchronize();
    assertArrayEquals(new int[] {1, 12, 13, 14}, read(memory, 4));

    CUdeviceptr variable = new CUdeviceptr();
    long[] bytes = new long[1];
    cuModuleGetGlobal(variable, bytes, module, "weights");
    assertEquals(8, bytes[0]);
    CUstream stream = new CUstream();
    CUevent start = new CUevent();
    CUevent end = new CUevent();
    cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING);
    cuEventCreate(start, 0);
    cuEventCreate(end, 0);
    cuMemcpyHtoDAsync(variable, Pointer.to(new int[] {2, 100}), 8, stream);
    cuEventRecord(start, stream);
    launch(2, stream, arguments(memory));
    cuEventRecord(end, stream);
    int[] result = new int[4];
    cuMemcpyDtoHAsync(Pointer.to(result), memory, 16, stream);
    cuStreamSynchronize(stream);
    assertEquals(0, JCuda.cudaStreamQuery(new cudaStream_t(stream)) | cuStreamQuery(stream));
    assertArrayEquals(new int[] {112, 134, 136, 14}, result);
    float[] milliseconds = new float[1];
    cuEventSynchronize(end);
    cuEventElapsedTime(milliseconds, start, end);
    assertTrue(milliseconds[0] > 0);
    cuEventDestroy(start);
    cuStreamDestroy(stream);

    cuModuleGetGlobal(variable, null, module, "calls");
    assertArrayEquals(new int[] {2}, read(variable, 1));
    cuMemsetD32(memory, -2, 3);
    cuMemsetD8(memory, (byte) 1, 4);
    cuMemcpyDtoD(memory.withByteOffset(8), variable, 4);
    assertArrayEquals(new int[] {0x01010101, -2, 2, 14}, read(memory, 4));
    assertEquals(0, JCuda.cudaFree(memory));
    assertFails(CUDA_ERROR_INVALID_VALUE, "freed", () -> read(memory, 1));
  }

  @Test
  void refusedLaunchNamesTheCauseAndTheNextWorks() {
    int invalid = CUDA_ERROR_INVALID_VALUE;
    Pointer good = arguments(memory);
    Pointer three = Pointer.to(new int[] {3});
    assertFails(
        invalid,
        "65536 blocks in y",
        () -> cuLaunchKernel(add, 1, 65536, 1, 1, 1, 1, 0, null, good, null));
    assertFails(invalid, "blocks in x", () -> launch(-1, null, good));
    assertFails(invalid, "no blocks", () -> launch(0, null, good));
    assertFails(invalid, "takes 3 arguments, not 0", () -> launch(1, null, null));
    assertFails(invalid, "not a pointer to pointers", () -> launch(1, null, three));
    assertFails(
        invalid,
        "argument 2: is in the GPU's",
        () -> launch(1, null, Pointer.to(three, memory, three)));
    assertFails(
        invalid,
        "argument 3: 8 bytes are needed",
        () -> launch(1, null, Pointer.to(three, Pointer.to(memory), three)));
    assertFails(invalid, "ends after 16", () -> cuMemsetD32(memory, 0, 5));
    launch(1, null, good);
    assertArrayEquals(new int[] {11, 12, 3, 4}, read(memory, 4));
  }

  @Test
  void badModulesAndNamesSayWhatIsWrong() {
    CUmodule other = new CUmodule();
    assertFails(CUDA_ERROR_FILE_NOT_FOUND, "none.ptx", () -> cuModuleLoad(other, "none.ptx"));
    assertFails(
        CUDA_ERROR_INVALID_PTX,
        "oops",
        () -> cuModuleLoadData(other, ptx[0].replace("ret;", "oops;")));
    assertFails(
        CUDA_ERROR_INVALID_IMAGE,
        "cut short",
        () -> cuModuleLoadData(other, "\177ELF".getBytes(UTF_8)));
    assertFails(
        CUDA_ERROR_NOT_FOUND, "no kernel sub", () -> cuModuleGetFunction(add, module, "sub"));
    assertFails(
        CUDA_ERROR_NOT_FOUND, "no variable x", () -> cuModuleGetGlobal(null, null, module, "x"));
    assertFails(CUDA_ERROR_INVALID_DEVICE, "no GPU 99", () -> cuDeviceGet(new CUdevice(), 99));

    cuModuleLoadData(other, ptx[0].getBytes(UTF_8));
    cuModuleGetFunction(add, other, "add");
    launch(1, null, arguments(memory));
    cuModuleUnload(other);
    assertArrayEquals(new int[] {11, 12, 3, 4}, read(memory, 4));
    assertFails(CUDA_ERROR_INVALID_HANDLE, "function", () -> launch(1, null, arguments(memory)));
  }

  @Test
  void contextsBelongToThreads() throws Exception {
    Runnable onAnotherThread =
        () -> {
          assertFails(CUDA_ERROR_INVALID_CONTEXT, "cuCtxSetCurrent", () -> read(memory, 4));
          assertEquals(new CUcontext(), current());
          cuCtxSetCurrent(context);
          assertArrayEquals(new int[] {1, 2, 3, 4}, read(memory, 4));
        };
    CompletableFuture.runAsync(onAnotherThread, task -> new Thread(task).start()).get();

    CUcontext popped = new CUcontext();
    cuCtxPopCurrent(popped);
    assertEquals(context, popped);
    cuCtxPushCurrent(popped);
    assertEquals(context, current());
    CUdevice owner = new CUdevice();
    cuCtxGetDevice(owner);
    assertEquals(device, owner);

    byte[] name = {1, 1, 1, 1, 1};
    cuDeviceGetName(name, 4, device);
    assertTrue(name[2] > 1 && name[3] == 0 && name[4] == 1);
    int[] value = new int[1];
    cuDeviceGetAttribute(value, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_WARP_SIZE, device);
    assertEquals(32, value[0]);
  }

  @Test
  void primaryContextOutlivesItsRelease() {
    CUcontext primary = new CUcontext();
    cuDevicePrimaryCtxRetain(primary, device);
    cuCtxPushCurrent(primary);
    CUdeviceptr word = new CUdeviceptr();
    cuMemAlloc(word, 4);
    cuMemsetD32(word, 7, 1);
    cuDevicePrimaryCtxRelease(device);
    assertArrayEquals(new int[] {7}, read(word, 1));
    cuMemFree(word);
    cuCtxPopCurrent(null);
    assertEquals(context, current());
  }

  private static Pointer arguments(CUdeviceptr x) {
    return Pointer.to(Pointer.to(new int[] {3}), Pointer.to(x), Pointer.to(new long[] {10L << 32}));
  }

  private void launch(int blocks, CUstream stream, Pointer arguments) {
    cuLaunchKernel(add, blocks, 1, 1, 2, 1, 1, 0, stream, arguments, null);
  }

  private static int[] read(CUdeviceptr source, int length) {
    int[] ints = new int[length];
    cuMemcpyDtoH(Pointer.to(ints), source, 4L * length);
    return ints;
  }

  private static CUcontext current() {
    CUcontext current = new CUcontext();
    cuCtxGetCurrent(current);
    return current;
  }

  private static void assertFails(int code, String words, Executable call) {
    CudaException error = assertThrows(CudaException.class, call);
    String cause = error.getCause().getMessage();
    assertEquals(stringFor(code), error.getMessage(), cause);
    assertTrue(cause.contains(words), cause);
  }
}

package jcuda.driver;

import static io.upsweep.internal.LegacyCalls.given;
import static io.upsweep.internal.NativeCudart.DEVICE;
import static io.upsweep.internal.NativeCudart.PINNED;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.DriverCalls.CALLS;
import static jcuda.driver.DriverCalls.call;
import static jcuda.driver.DriverCalls.copy;
import static jcuda.driver.DriverCalls.existing;
import static jcuda.driver.DriverCalls.fill;
import static jcuda.driver.DriverCalls.fillInContext;
import static jcuda.driver.DriverCalls.findVariable;
import static jcuda.driver.DriverCalls.handleOf;
import static jcuda.driver.DriverCalls.inContext;
import static jcuda.driver.DriverCalls.launch;
import static jcuda.driver.DriverCalls.ordinalOf;
import static jcuda.driver.DriverCalls.query;
import static jcuda.driver.DriverCalls.readFile;
import static jcuda.driver.DriverCalls.readName;
import static jcuda.driver.DriverCalls.utf8;
import static jcuda.internal.Pointers.BLOCKING;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToDevice;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;

import io.upsweep.internal.NativeCudart;
import io.upsweep.internal.NativeDriver;
import jcuda.LogLevel;
import jcuda.Pointer;
import jcuda.internal.Pointers;

/**
 * CUDA's driver calls for loading and launching kernels. Each does what NVIDIA documents under its
 * name, and returns a {@link CUresult}: without a GPU, {@code CUDA_ERROR_NO_DEVICE}.
 *
 * <p>Pointers, counts and handles are checked before they are used. A copy is done with a Java
 * array or buffer when it returns, in the asynchronous forms too.
 */
public final class JCudaDriver {
  public static final int CUDA_VERSION = 13000;

  private JCudaDriver() {}

  /** Makes every result other than success a {@link jcuda.CudaException}. Off by default. */
  public static void setExceptionsEnabled(boolean enabled) {
    CALLS.setExceptionsEnabled(enabled);
  }

  /** By default the cause of each failure is logged. */
  public static void setLogLevel(LogLevel logLevel) {
    CALLS.setLogLevel(logLevel);
  }

  // Devices

  public static int cuInit(int flags) {
    return call("cuInit", () -> {});
  }

  public static int cuDriverGetVersion(int[] version) {
    return call(
        "cuDriverGetVersion", () -> given(version, "version")[0] = NativeCudart.driverVersion());
  }

  public static int cuDeviceGetCount(int[] count) {
    return call("cuDeviceGetCount", () -> given(count, "count")[0] = NativeCudart.deviceCount());
  }

  public static int cuDeviceGet(CUdevice device, int ordinal) {
    return fill("cuDeviceGet", device, "device", () -> existing(ordinal));
  }

  public static int cuDeviceGetName(byte[] name, int len, CUdevice dev) {
    return call("cuDeviceGetName", () -> readName(name, len, dev));
  }

  public static int cuDeviceGetAttribute(int[] pi, int attrib, CUdevice dev) {
    return call(
        "cuDeviceGetAttribute",
        () -> given(pi, "pi")[0] = NativeCudart.attribute(attrib, ordinalOf(dev)));
  }

  public static int cuDeviceComputeCapability(int[] major, int[] minor, CUdevice dev) {
    int result = cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, dev);
    return result != CUresult.CUDA_SUCCESS
        ? result
        : cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, dev);
  }

  public static int cuDeviceTotalMem(long[] bytes, CUdevice dev) {
    return call(
        "cuDeviceTotalMem",
        () -> given(bytes, "bytes")[0] = NativeCudart.totalBytes(ordinalOf(dev)));
  }

  // Contexts

  public static int cuCtxCreate(CUcontext pctx, int flags, CUdevice dev) {
    return fill(
        "cuCtxCreate", pctx, "pctx", () -> NativeDriver.createContext(ordinalOf(dev), flags));
  }

  /** Gives the context of the runtime API and of the typed API. */
  public static int cuDevicePrimaryCtxRetain(CUcontext pctx, CUdevice dev) {
    return fill(
        "cuDevicePrimaryCtxRetain",
        pctx,
        "pctx",
        () -> NativeDriver.primaryContext(ordinalOf(dev)));
  }

  /** The context lives on, since the runtime API and the typed API may be using it. */
  public static int cuDevicePrimaryCtxRelease(CUdevice dev) {
    return call("cuDevicePrimaryCtxRelease", () -> existing(ordinalOf(dev)));
  }

  public static int cuCtxDestroy(CUcontext ctx) {
    return call("cuCtxDestroy", () -> NativeDriver.destroyContext(handleOf(ctx, "ctx")));
  }

  public static int cuCtxGetCurrent(CUcontext pctx) {
    return fill("cuCtxGetCurrent", pctx, "pctx", NativeDriver::currentContext);
  }

  public static int cuCtxSetCurrent(CUcontext ctx) {
    return call("cuCtxSetCurrent", () -> NativeDriver.setCurrentContext(Pointers.handleOf(ctx)));
  }

  public static int cuCtxPushCurrent(CUcontext ctx) {
    return call("cuCtxPushCurrent", () -> NativeDriver.pushContext(handleOf(ctx, "ctx")));
  }

  public static int cuCtxPopCurrent(CUcontext pctx) {
    return fill(
        "cuCtxPopCurrent", pctx == null ? new CUcontext() : pctx, "pctx", NativeDriver::popContext);
  }

  public static int cuCtxGetDevice(CUdevice device) {
    return fillInContext("cuCtxGetDevice", device, "device", NativeCudart::selected);
  }

  public static int cuCtxSynchronize() {
    return inContext("cuCtxSynchronize", NativeCudart::synchronize);
  }

  // Modules and kernels

  public static int cuModuleLoad(CUmodule module, String fname) {
    return fill("cuModuleLoad", module, "module", () -> NativeDriver.loadModule(readFile(fname)));
  }

  public static int cuModuleLoadData(CUmodule module, String ptx) {
    return fill(
        "cuModuleLoadData", module, "module", () -> NativeDriver.loadModule(utf8(ptx, "ptx")));
  }

  /** Takes PTX, which needs no zero at its end, a cubin or a fatbin. */
  public static int cuModuleLoadData(CUmodule module, byte[] image) {
    return fill(
        "cuModuleLoadData", module, "module", () -> NativeDriver.loadModule(given(image, "image")));
  }

  public static int cuModuleUnload(CUmodule hmod) {
    return call("cuModuleUnload", () -> NativeDriver.unloadModule(handleOf(hmod, "hmod")));
  }

  public static int cuModuleGetFunction(CUfunction hfunc, CUmodule hmod, String name) {
    return fill(
        "cuModuleGetFunction",
        hfunc,
        "hfunc",
        () -> NativeDriver.function(handleOf(hmod, "hmod"), utf8(name, "name")));
  }

  public static int cuModuleGetGlobal(CUdeviceptr dptr, long[] bytes, CUmodule hmod, String name) {
    return call("cuModuleGetGlobal", () -> findVariable(dptr, bytes, hmod, name));
  }

  /** Each of {@code kernelParams} must point to as many bytes as its parameter has. */
  public static int cuLaunchKernel(
      CUfunction f,
      int gridDimX,
      int gridDimY,
      int gridDimZ,
      int blockDimX,
      int blockDimY,
      int blockDimZ,
      int sharedMemBytes,
      CUstream hStream,
      Pointer kernelParams,
      Pointer extra) {
    int[] shape = {gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes};
    return call("cuLaunchKernel", () -> launch(f, shape, hStream, kernelParams, extra));
  }

  // Memory

  public static int cuMemGetInfo(long[] free, long[] total) {
    return inContext(
        "cuMemGetInfo",
        () -> {
          given(free, "free")[0] = NativeCudart.freeBytes();
          given(total, "total")[0] = NativeCudart.totalBytes(NativeCudart.selected());
        });
  }

  public static int cuMemAlloc(CUdeviceptr dptr, long bytes) {
    return inContext("cuMemAlloc", () -> Pointers.allocate(dptr, "dptr", DEVICE, bytes, 0));
  }

  public static int cuMemFree(CUdeviceptr dptr) {
    return inContext("cuMemFree", () -> Pointers.release(dptr, "dptr", DEVICE));
  }

  public static int cuMemAllocHost(Pointer pp, long bytes) {
    return inContext("cuMemAllocHost", () -> Pointers.allocate(pp, "pp", PINNED, bytes, 0));
  }

  public static int cuMemFreeHost(Pointer p) {
    return inContext("cuMemFreeHost", () -> Pointers.release(p, "p", PINNED));
  }

  public static int cuMemcpyHtoD(CUdeviceptr dst, Pointer src, long bytes) {
    return copy("cuMemcpyHtoD", dst, src, bytes, cudaMemcpyHostToDevice, BLOCKING);
  }

  public static int cuMemcpyHtoDAsync(CUdeviceptr dst, Pointer src, long bytes, CUstream stream) {
    return copy("cuMemcpyHtoDAsync", dst, src, bytes, cudaMemcpyHostToDevice, stream);
  }

  public static int cuMemcpyDtoH(Pointer dst, CUdeviceptr src, long bytes) {
    return copy("cuMemcpyDtoH", dst, src, bytes, cudaMemcpyDeviceToHost, BLOCKING);
  }

  public static int cuMemcpyDtoHAsync(Pointer dst, CUdeviceptr src, long bytes, CUstream stream) {
    return copy("cuMemcpyDtoHAsync", dst, src, bytes, cudaMemcpyDeviceToHost, stream);
  }

  public static int cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, long bytes) {
    return copy("cuMemcpyDtoD", dst, src, bytes, cudaMemcpyDeviceToDevice, BLOCKING);
  }

  public static int cuMemcpyDtoDAsync(
      CUdeviceptr dst, CUdeviceptr src, long bytes, CUstream stream) {
    return copy("cuMemcpyDtoDAsync", dst, src, bytes, cudaMemcpyDeviceToDevice, stream);
  }

  public static int cuMemsetD8(CUdeviceptr dst, byte value, long n) {
    return inContext(
        "cuMemsetD8",
        () -> NativeCudart.fill(Pointers.locate(given(dst, "dst")), n, value, n, 1, 0, true));
  }

  public static int cuMemsetD32(CUdeviceptr dst, int value, long n) {
    return inContext(
        "cuMemsetD32", () -> NativeDriver.fillWords(Pointers.locate(given(dst, "dst")), value, n));
  }

  // Streams and events

  public static int cuStreamCreate(CUstream stream, int flags) {
    return fillInContext(
        "cuStreamCreate", stream, "stream", () -> NativeCudart.createStream(flags));
  }

  public static int cuStreamDestroy(CUstream stream) {
    return call("cuStreamDestroy", () -> NativeCudart.destroyStream(handleOf(stream, "stream")));
  }

  public static int cuStreamQuery(CUstream stream) {
    return query("cuStreamQuery", () -> NativeCudart.streamIsDone(Pointers.handleOf(stream)));
  }

  public static int cuStreamSynchronize(CUstream stream) {
    return inContext(
        "cuStreamSynchronize", () -> NativeCudart.synchronizeStream(Pointers.handleOf(stream)));
  }

  public static int cuEventCreate(CUevent event, int flags) {
    return fillInContext("cuEventCreate", event, "event", () -> NativeCudart.createEvent(flags));
  }

  public static int cuEventDestroy(CUevent event) {
    return call("cuEventDestroy", () -> NativeCudart.destroyEvent(handleOf(event, "event")));
  }

  public static int cuEventRecord(CUevent event, CUstream stream) {
    return inContext(
        "cuEventRecord",
        () -> NativeCudart.recordEvent(handleOf(event, "event"), Pointers.handleOf(stream)));
  }

  public static int cuEventSynchronize(CUevent event) {
    return call(
        "cuEventSynchronize", () -> NativeCudart.synchronizeEvent(handleOf(event, "event")));
  }

  public static int cuEventElapsedTime(float[] ms, CUevent start, CUevent end) {
    return call(
        "cuEventElapsedTime",
        () ->
            given(ms, "ms")[0] =
                NativeCudart.elapsedMilliseconds(handleOf(start, "start"), handleOf(end, "end")));
  }
}

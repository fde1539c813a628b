package jcuda.runtime;

import static io.upsweep.internal.LegacyCalls.given;
import static io.upsweep.internal.NativeCudart.DEVICE;
import static io.upsweep.internal.NativeCudart.MANAGED;
import static io.upsweep.internal.NativeCudart.PINNED;
import static jcuda.internal.Pointers.BLOCKING;
import static jcuda.internal.Pointers.addressOf;
import static jcuda.internal.Pointers.allocate;
import static jcuda.internal.Pointers.copy;
import static jcuda.internal.Pointers.release;
import static jcuda.internal.Pointers.store;
import static jcuda.runtime.RuntimeCalls.CALLS;
import static jcuda.runtime.RuntimeCalls.LAST_ERROR;
import static jcuda.runtime.RuntimeCalls.addCallback;
import static jcuda.runtime.RuntimeCalls.allocateRows;
import static jcuda.runtime.RuntimeCalls.call;
import static jcuda.runtime.RuntimeCalls.fill;
import static jcuda.runtime.RuntimeCalls.handleOf;
import static jcuda.runtime.RuntimeCalls.query;

import io.upsweep.internal.NativeCudart;
import jcuda.LogLevel;
import jcuda.Pointer;

/**
 * CUDA's runtime calls for devices, memory, streams and events. Each does what NVIDIA documents
 * under its name, and returns a {@link cudaError}. Without a GPU the host is device 0.
 *
 * <p>Pointers, counts and handles are checked before they are used. A copy is done with a Java
 * array or buffer when it returns, in the asynchronous forms too.
 */
public final class JCuda {
  public static final int CUDART_VERSION = 13000;

  public static final int cudaDeviceScheduleAuto = 0;
  public static final int cudaDeviceScheduleSpin = 1;
  public static final int cudaDeviceScheduleYield = 2;
  public static final int cudaDeviceScheduleBlockingSync = 4;
  public static final int cudaDeviceBlockingSync = 4;
  public static final int cudaDeviceMapHost = 8;
  public static final int cudaDeviceLmemResizeToMax = 16;

  public static final int cudaHostAllocDefault = 0;
  public static final int cudaHostAllocPortable = 1;
  public static final int cudaHostAllocMapped = 2;
  public static final int cudaHostAllocWriteCombined = 4;

  public static final int cudaMemAttachGlobal = 1;
  public static final int cudaMemAttachHost = 2;
  public static final int cudaMemAttachSingle = 4;

  public static final int cudaStreamDefault = 0;
  public static final int cudaStreamNonBlocking = 1;

  public static final int cudaEventDefault = 0;
  public static final int cudaEventBlockingSync = 1;
  public static final int cudaEventDisableTiming = 2;

  private JCuda() {}

  /** Loads the native library now, as any call otherwise does. */
  public static void initialize() {
    CALLS.initialize();
  }

  /** Makes every result other than success a {@link jcuda.CudaException}. Off by default. */
  public static void setExceptionsEnabled(boolean enabled) {
    CALLS.setExceptionsEnabled(enabled);
  }

  /** By default the cause of each failure is logged. */
  public static void setLogLevel(LogLevel logLevel) {
    CALLS.setLogLevel(logLevel);
  }

  /** Does nothing: the CPU stands in by itself where there is no GPU. */
  public static void setEmulation(boolean emulation) {}

  // Errors

  public static int cudaPeekAtLastError() {
    int error = LAST_ERROR.get();
    return error == cudaError.cudaSuccess ? error : CALLS.report(error, null);
  }

  public static int cudaGetLastError() {
    try {
      return cudaPeekAtLastError();
    } finally {
      LAST_ERROR.remove();
    }
  }

  public static String cudaGetErrorName(int error) {
    return cudaError.stringFor(error);
  }

  public static String cudaGetErrorString(int error) {
    initialize();
    return NativeCudart.describe(error);
  }

  // Devices

  public static int cudaDriverGetVersion(int[] version) {
    return call(
        "cudaDriverGetVersion", () -> given(version, "version")[0] = NativeCudart.driverVersion());
  }

  public static int cudaRuntimeGetVersion(int[] version) {
    return call("cudaRuntimeGetVersion", () -> given(version, "version")[0] = CUDART_VERSION);
  }

  public static int cudaGetDeviceCount(int[] count) {
    return call("cudaGetDeviceCount", () -> given(count, "count")[0] = NativeCudart.deviceCount());
  }

  public static int cudaGetDevice(int[] device) {
    return call("cudaGetDevice", () -> given(device, "device")[0] = NativeCudart.selected());
  }

  public static int cudaSetDevice(int device) {
    return call("cudaSetDevice", () -> NativeCudart.select(device));
  }

  public static int cudaGetDeviceFlags(int[] flags) {
    return call("cudaGetDeviceFlags", () -> given(flags, "flags")[0] = NativeCudart.flags());
  }

  public static int cudaSetDeviceFlags(int flags) {
    return call("cudaSetDeviceFlags", () -> NativeCudart.setFlags(flags));
  }

  public static int cudaGetDeviceProperties(cudaDeviceProp prop, int device) {
    return call("cudaGetDeviceProperties", () -> given(prop, "prop").read(device));
  }

  public static int cudaDeviceGetAttribute(int[] value, int attr, int device) {
    return call(
        "cudaDeviceGetAttribute",
        () -> given(value, "value")[0] = NativeCudart.attribute(attr, device));
  }

  public static int cudaDeviceSynchronize() {
    return call("cudaDeviceSynchronize", NativeCudart::synchronize);
  }

  public static int cudaThreadSynchronize() {
    return call("cudaThreadSynchronize", NativeCudart::synchronize);
  }

  public static int cudaDeviceReset() {
    return call("cudaDeviceReset", NativeCudart::reset);
  }

  public static int cudaThreadExit() {
    return call("cudaThreadExit", NativeCudart::reset);
  }

  // Memory

  public static int cudaMemGetInfo(long[] free, long[] total) {
    return call(
        "cudaMemGetInfo",
        () -> {
          given(free, "free")[0] = NativeCudart.freeBytes();
          given(total, "total")[0] = NativeCudart.totalBytes(NativeCudart.selected());
        });
  }

  public static int cudaMalloc(Pointer devPtr, long size) {
    return call("cudaMalloc", () -> allocate(devPtr, "devPtr", DEVICE, size, 0));
  }

  public static int cudaMallocPitch(Pointer devPtr, long[] pitch, long width, long height) {
    return call("cudaMallocPitch", () -> allocateRows(devPtr, pitch, width, height));
  }

  public static int cudaMallocManaged(Pointer devPtr, long size, int flags) {
    return call("cudaMallocManaged", () -> allocate(devPtr, "devPtr", MANAGED, size, flags));
  }

  public static int cudaFree(Pointer devPtr) {
    return call("cudaFree", () -> release(devPtr, "devPtr", DEVICE));
  }

  public static int cudaMallocHost(Pointer ptr, long size) {
    return call("cudaMallocHost", () -> allocate(ptr, "ptr", PINNED, size, 0));
  }

  public static int cudaHostAlloc(Pointer ptr, long size, int flags) {
    return call("cudaHostAlloc", () -> allocate(ptr, "ptr", PINNED, size, flags));
  }

  public static int cudaHostGetDevicePointer(Pointer pDevice, Pointer pHost, int flags) {
    return call(
        "cudaHostGetDevicePointer",
        () ->
            store(
                given(pDevice, "pDevice"), NativeCudart.deviceAddress(addressOf(pHost, "pHost"))));
  }

  public static int cudaFreeHost(Pointer ptr) {
    return call("cudaFreeHost", () -> release(ptr, "ptr", PINNED));
  }

  // Copies and fills

  public static int cudaMemcpy(Pointer dst, Pointer src, long count, int kind) {
    return call("cudaMemcpy", () -> copy(dst, count, src, count, count, 1, kind, BLOCKING));
  }

  public static int cudaMemcpyAsync(
      Pointer dst, Pointer src, long count, int kind, cudaStream_t stream) {
    return call("cudaMemcpyAsync", () -> copy(dst, count, src, count, count, 1, kind, stream));
  }

  public static int cudaMemcpy2D(
      Pointer dst, long dpitch, Pointer src, long spitch, long width, long height, int kind) {
    return call(
        "cudaMemcpy2D", () -> copy(dst, dpitch, src, spitch, width, height, kind, BLOCKING));
  }

  public static int cudaMemcpy2DAsync(
      Pointer dst,
      long dpitch,
      Pointer src,
      long spitch,
      long width,
      long height,
      int kind,
      cudaStream_t stream) {
    return call(
        "cudaMemcpy2DAsync", () -> copy(dst, dpitch, src, spitch, width, height, kind, stream));
  }

  public static int cudaMemset(Pointer devPtr, int value, long count) {
    return call("cudaMemset", () -> fill(devPtr, count, value, count, 1, BLOCKING));
  }

  public static int cudaMemsetAsync(Pointer devPtr, int value, long count, cudaStream_t stream) {
    return call("cudaMemsetAsync", () -> fill(devPtr, count, value, count, 1, stream));
  }

  public static int cudaMemset2D(Pointer devPtr, long pitch, int value, long width, long height) {
    return call("cudaMemset2D", () -> fill(devPtr, pitch, value, width, height, BLOCKING));
  }

  public static int cudaMemset2DAsync(
      Pointer devPtr, long pitch, int value, long width, long height, cudaStream_t stream) {
    return call("cudaMemset2DAsync", () -> fill(devPtr, pitch, value, width, height, stream));
  }

  // Streams

  public static int cudaStreamCreate(cudaStream_t stream) {
    return call(
        "cudaStreamCreate", () -> store(given(stream, "stream"), NativeCudart.createStream(0)));
  }

  public static int cudaStreamCreateWithFlags(cudaStream_t stream, int flags) {
    return call(
        "cudaStreamCreateWithFlags",
        () -> store(given(stream, "stream"), NativeCudart.createStream(flags)));
  }

  public static int cudaStreamDestroy(cudaStream_t stream) {
    return call(
        "cudaStreamDestroy", () -> NativeCudart.destroyStream(handleOf(given(stream, "stream"))));
  }

  public static int cudaStreamQuery(cudaStream_t stream) {
    return query("cudaStreamQuery", () -> NativeCudart.streamIsDone(handleOf(stream)));
  }

  public static int cudaStreamSynchronize(cudaStream_t stream) {
    return call("cudaStreamSynchronize", () -> NativeCudart.synchronizeStream(handleOf(stream)));
  }

  public static int cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, int flags) {
    return call(
        "cudaStreamWaitEvent",
        () -> NativeCudart.waitForEvent(handleOf(stream), handleOf(event, "event")));
  }

  public static int cudaStreamAddCallback(
      cudaStream_t stream, cudaStreamCallback callback, Object userData, int flags) {
    return call("cudaStreamAddCallback", () -> addCallback(stream, callback, userData));
  }

  public static int cudaStreamAttachMemAsync(
      cudaStream_t stream, Pointer devPtr, long length, int flags) {
    return call(
        "cudaStreamAttachMemAsync",
        () -> NativeCudart.attach(handleOf(stream), addressOf(devPtr, "devPtr"), length, flags));
  }

  // Events

  public static int cudaEventCreate(cudaEvent_t event) {
    return call("cudaEventCreate", () -> store(given(event, "event"), NativeCudart.createEvent(0)));
  }

  public static int cudaEventCreateWithFlags(cudaEvent_t event, int flags) {
    return call(
        "cudaEventCreateWithFlags",
        () -> store(given(event, "event"), NativeCudart.createEvent(flags)));
  }

  public static int cudaEventDestroy(cudaEvent_t event) {
    return call("cudaEventDestroy", () -> NativeCudart.destroyEvent(handleOf(event, "event")));
  }

  public static int cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call(
        "cudaEventRecord",
        () -> NativeCudart.recordEvent(handleOf(event, "event"), handleOf(stream)));
  }

  public static int cudaEventQuery(cudaEvent_t event) {
    return query("cudaEventQuery", () -> NativeCudart.eventIsDone(handleOf(event, "event")));
  }

  public static int cudaEventSynchronize(cudaEvent_t event) {
    return call(
        "cudaEventSynchronize", () -> NativeCudart.synchronizeEvent(handleOf(event, "event")));
  }

  public static int cudaEventElapsedTime(float[] ms, cudaEvent_t start, cudaEvent_t end) {
    return call(
        "cudaEventElapsedTime",
        () ->
            given(ms, "ms")[0] =
                NativeCudart.elapsedMilliseconds(handleOf(start, "start"), handleOf(end, "end")));
  }
}

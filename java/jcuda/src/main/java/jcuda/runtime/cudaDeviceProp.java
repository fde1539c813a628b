package jcuda.runtime;

import io.upsweep.internal.NativeCudart;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** What {@link JCuda#cudaGetDeviceProperties} tells of a device. */
public class cudaDeviceProp {
  public byte[] name = new byte[256];
  public long totalGlobalMem;
  public int[] maxThreadsDim = new int[3];
  public int[] maxGridSize = new int[3];
  public long sharedMemPerBlock;
  public int regsPerBlock;
  public int warpSize;
  public long memPitch;
  public int maxThreadsPerBlock;
  public int clockRate;
  public long totalConstMem;
  public int major;
  public int minor;
  public long textureAlignment;
  public int deviceOverlap;
  public int multiProcessorCount;
  public int kernelExecTimeoutEnabled;
  public int integrated;
  public int canMapHostMemory;
  public int computeMode;
  public int concurrentKernels;
  public int ECCEnabled;
  public int pciBusID;
  public int pciDeviceID;
  public int pciDomainID;
  public int tccDriver;
  public int asyncEngineCount;
  public int unifiedAddressing;
  public int memoryClockRate;
  public int memoryBusWidth;
  public int l2CacheSize;
  public int maxThreadsPerMultiProcessor;
  public long sharedMemPerMultiprocessor;
  public int regsPerMultiprocessor;
  public int managedMemory;
  public int pageableMemoryAccess;
  public int concurrentManagedAccess;
  public long sharedMemPerBlockOptin;

  /** Returns {@link #name} as text. */
  public String getName() {
    return new String(name, StandardCharsets.UTF_8).split("\0", 2)[0];
  }

  @Override
  public String toString() {
    return "cudaDeviceProp[" + describe(",") + "]";
  }

  /** Returns the properties, one on each line. */
  public String toFormattedString() {
    return "Device properties:\n    " + describe("\n    ");
  }

  void read(int device) {
    name = Arrays.copyOf(NativeCudart.name(device).getBytes(StandardCharsets.UTF_8), 256);
    totalGlobalMem = NativeCudart.totalBytes(device);
    IntUnaryOperator ask = which -> NativeCudart.attribute(which, device);
    Arrays.setAll(maxThreadsDim, i -> ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxBlockDimX + i));
    Arrays.setAll(maxGridSize, i -> ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxGridDimX + i));
    sharedMemPerBlock = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxSharedMemoryPerBlock);
    regsPerBlock = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxRegistersPerBlock);
    warpSize = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrWarpSize);
    memPitch = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxPitch);
    maxThreadsPerBlock = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxThreadsPerBlock);
    clockRate = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrClockRate);
    totalConstMem = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrTotalConstantMemory);
    major = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrComputeCapabilityMajor);
    minor = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrComputeCapabilityMinor);
    textureAlignment = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrTextureAlignment);
    deviceOverlap = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrGpuOverlap);
    multiProcessorCount = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMultiProcessorCount);
    kernelExecTimeoutEnabled = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrKernelExecTimeout);
    integrated = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrIntegrated);
    canMapHostMemory = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrCanMapHostMemory);
    computeMode = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrComputeMode);
    concurrentKernels = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrConcurrentKernels);
    ECCEnabled = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrEccEnabled);
    pciBusID = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrPciBusId);
    pciDeviceID = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrPciDeviceId);
    pciDomainID = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrPciDomainId);
    tccDriver = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrTccDriver);
    asyncEngineCount = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrAsyncEngineCount);
    unifiedAddressing = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrUnifiedAddressing);
    memoryClockRate = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMemoryClockRate);
    memoryBusWidth = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrGlobalMemoryBusWidth);
    l2CacheSize = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrL2CacheSize);
    maxThreadsPerMultiProcessor =
        ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxThreadsPerMultiProcessor);
    sharedMemPerMultiprocessor =
        ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    regsPerMultiprocessor = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxRegistersPerMultiprocessor);
    managedMemory = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrManagedMemory);
    pageableMemoryAccess = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrPageableMemoryAccess);
    concurrentManagedAccess = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrConcurrentManagedAccess);
    sharedMemPerBlockOptin = ask.applyAsInt(cudaDeviceAttr.cudaDevAttrMaxSharedMemoryPerBlockOptin);
  }

  private String describe(String separator) {
    StringBuilder text = new StringBuilder("name=" + getName());
    try {
      for (Field field : cudaDeviceProp.class.getFields()) {
        Object value = field.get(this);
        if (value != name) {
          text.append(separator).append(field.getName()).append('=');
          text.append(value instanceof int[] sizes ? Arrays.toString(sizes) : value);
        }
      }
    } catch (IllegalAccessException impossible) {
      throw new AssertionError(impossible);
    }
    return text.toString();
  }
}

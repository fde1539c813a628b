package jcuda.runtime;

import io.upsweep.internal.LegacyCalls;

/** What {@link JCuda#cudaDeviceGetAttribute} can be asked, with CUDA's numbers. */
public final class cudaDeviceAttr {
  public static final int cudaDevAttrMaxThreadsPerBlock = 1;
  public static final int cudaDevAttrMaxBlockDimX = 2;
  public static final int cudaDevAttrMaxBlockDimY = 3;
  public static final int cudaDevAttrMaxBlockDimZ = 4;
  public static final int cudaDevAttrMaxGridDimX = 5;
  public static final int cudaDevAttrMaxGridDimY = 6;
  public static final int cudaDevAttrMaxGridDimZ = 7;
  public static final int cudaDevAttrMaxSharedMemoryPerBlock = 8;
  public static final int cudaDevAttrTotalConstantMemory = 9;
  public static final int cudaDevAttrWarpSize = 10;
  public static final int cudaDevAttrMaxPitch = 11;
  public static final int cudaDevAttrMaxRegistersPerBlock = 12;
  public static final int cudaDevAttrClockRate = 13;
  public static final int cudaDevAttrTextureAlignment = 14;
  public static final int cudaDevAttrGpuOverlap = 15;
  public static final int cudaDevAttrMultiProcessorCount = 16;
  public static final int cudaDevAttrKernelExecTimeout = 17;
  public static final int cudaDevAttrIntegrated = 18;
  public static final int cudaDevAttrCanMapHostMemory = 19;
  public static final int cudaDevAttrComputeMode = 20;
  public static final int cudaDevAttrConcurrentKernels = 31;
  public static final int cudaDevAttrEccEnabled = 32;
  public static final int cudaDevAttrPciBusId = 33;
  public static final int cudaDevAttrPciDeviceId = 34;
  public static final int cudaDevAttrTccDriver = 35;
  public static final int cudaDevAttrMemoryClockRate = 36;
  public static final int cudaDevAttrGlobalMemoryBusWidth = 37;
  public static final int cudaDevAttrL2CacheSize = 38;
  public static final int cudaDevAttrMaxThreadsPerMultiProcessor = 39;
  public static final int cudaDevAttrAsyncEngineCount = 40;
  public static final int cudaDevAttrUnifiedAddressing = 41;
  public static final int cudaDevAttrPciDomainId = 50;
  public static final int cudaDevAttrTexturePitchAlignment = 51;
  public static final int cudaDevAttrComputeCapabilityMajor = 75;
  public static final int cudaDevAttrComputeCapabilityMinor = 76;
  public static final int cudaDevAttrStreamPrioritiesSupported = 78;
  public static final int cudaDevAttrGlobalL1CacheSupported = 79;
  public static final int cudaDevAttrLocalL1CacheSupported = 80;
  public static final int cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81;
  public static final int cudaDevAttrMaxRegistersPerMultiprocessor = 82;
  public static final int cudaDevAttrManagedMemory = 83;
  public static final int cudaDevAttrIsMultiGpuBoard = 84;
  public static final int cudaDevAttrMultiGpuBoardGroupID = 85;
  public static final int cudaDevAttrHostNativeAtomicSupported = 86;
  public static final int cudaDevAttrSingleToDoublePrecisionPerfRatio = 87;
  public static final int cudaDevAttrPageableMemoryAccess = 88;
  public static final int cudaDevAttrConcurrentManagedAccess = 89;
  public static final int cudaDevAttrComputePreemptionSupported = 90;
  public static final int cudaDevAttrCanUseHostPointerForRegisteredMem = 91;
  public static final int cudaDevAttrCooperativeLaunch = 95;
  public static final int cudaDevAttrMaxSharedMemoryPerBlockOptin = 97;
  public static final int cudaDevAttrCanFlushRemoteWrites = 98;
  public static final int cudaDevAttrHostRegisterSupported = 99;
  public static final int cudaDevAttrPageableMemoryAccessUsesHostPageTables = 100;
  public static final int cudaDevAttrDirectManagedMemAccessFromHost = 101;
  public static final int cudaDevAttrMaxBlocksPerMultiprocessor = 106;
  public static final int cudaDevAttrMaxPersistingL2CacheSize = 108;
  public static final int cudaDevAttrMaxAccessPolicyWindowSize = 109;
  public static final int cudaDevAttrReservedSharedMemoryPerBlock = 111;

  private cudaDeviceAttr() {}

  /** Returns the constant's name. */
  public static String stringFor(int n) {
    return LegacyCalls.nameOf(cudaDeviceAttr.class, n);
  }
}

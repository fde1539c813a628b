package jcuda.runtime;

import io.upsweep.internal.LegacyCalls;

/** The results of {@link JCuda}'s calls, with CUDA's numbers. */
public final class cudaError {
  public static final int cudaSuccess = 0;
  public static final int cudaErrorInvalidValue = 1;
  public static final int cudaErrorMemoryAllocation = 2;
  public static final int cudaErrorInitializationError = 3;
  public static final int cudaErrorCudartUnloading = 4;
  public static final int cudaErrorInvalidConfiguration = 9;
  public static final int cudaErrorInvalidPitchValue = 12;
  public static final int cudaErrorInvalidSymbol = 13;
  public static final int cudaErrorInvalidHostPointer = 16;
  public static final int cudaErrorInvalidDevicePointer = 17;
  public static final int cudaErrorInvalidChannelDescriptor = 20;
  public static final int cudaErrorInvalidMemcpyDirection = 21;
  public static final int cudaErrorAddressOfConstant = 22;
  public static final int cudaErrorSynchronizationError = 25;
  public static final int cudaErrorInvalidFilterSetting = 26;
  public static final int cudaErrorInvalidNormSetting = 27;
  public static final int cudaErrorMixedDeviceExecution = 28;
  public static final int cudaErrorNotYetImplemented = 31;
  public static final int cudaErrorMemoryValueTooLarge = 32;
  public static final int cudaErrorStubLibrary = 34;
  public static final int cudaErrorInsufficientDriver = 35;
  public static final int cudaErrorCallRequiresNewerDriver = 36;
  public static final int cudaErrorDevicesUnavailable = 46;
  public static final int cudaErrorIncompatibleDriverContext = 49;
  public static final int cudaErrorMissingConfiguration = 52;
  public static final int cudaErrorPriorLaunchFailure = 53;
  public static final int cudaErrorSyncDepthExceeded = 68;
  public static final int cudaErrorInvalidDeviceFunction = 98;
  public static final int cudaErrorNoDevice = 100;
  public static final int cudaErrorInvalidDevice = 101;
  public static final int cudaErrorDeviceNotLicensed = 102;
  public static final int cudaErrorSoftwareValidityNotEstablished = 103;
  public static final int cudaErrorStartupFailure = 127;
  public static final int cudaErrorInvalidKernelImage = 200;
  public static final int cudaErrorDeviceUninitialized = 201;
  public static final int cudaErrorMapBufferObjectFailed = 205;
  public static final int cudaErrorUnmapBufferObjectFailed = 206;
  public static final int cudaErrorArrayIsMapped = 207;
  public static final int cudaErrorAlreadyMapped = 208;
  public static final int cudaErrorNoKernelImageForDevice = 209;
  public static final int cudaErrorAlreadyAcquired = 210;
  public static final int cudaErrorNotMapped = 211;
  public static final int cudaErrorNotMappedAsArray = 212;
  public static final int cudaErrorNotMappedAsPointer = 213;
  public static final int cudaErrorECCUncorrectable = 214;
  public static final int cudaErrorUnsupportedLimit = 215;
  public static final int cudaErrorDeviceAlreadyInUse = 216;
  public static final int cudaErrorPeerAccessUnsupported = 217;
  public static final int cudaErrorInvalidPtx = 218;
  public static final int cudaErrorNvlinkUncorrectable = 220;
  public static final int cudaErrorUnsupportedPtxVersion = 222;
  public static final int cudaErrorUnsupportedExecAffinity = 224;
  public static final int cudaErrorUnsupportedDevSideSync = 225;
  public static final int cudaErrorContained = 226;
  public static final int cudaErrorInvalidSource = 300;
  public static final int cudaErrorFileNotFound = 301;
  public static final int cudaErrorSharedObjectSymbolNotFound = 302;
  public static final int cudaErrorSharedObjectInitFailed = 303;
  public static final int cudaErrorOperatingSystem = 304;
  public static final int cudaErrorInvalidResourceHandle = 400;
  public static final int cudaErrorIllegalState = 401;
  public static final int cudaErrorLossyQuery = 402;
  public static final int cudaErrorSymbolNotFound = 500;
  public static final int cudaErrorNotReady = 600;
  public static final int cudaErrorIllegalAddress = 700;
  public static final int cudaErrorLaunchOutOfResources = 701;
  public static final int cudaErrorLaunchTimeout = 702;
  public static final int cudaErrorPeerAccessAlreadyEnabled = 704;
  public static final int cudaErrorPeerAccessNotEnabled = 705;
  public static final int cudaErrorSetOnActiveProcess = 708;
  public static final int cudaErrorContextIsDestroyed = 709;
  public static final int cudaErrorAssert = 710;
  public static final int cudaErrorTooManyPeers = 711;
  public static final int cudaErrorHostMemoryAlreadyRegistered = 712;
  public static final int cudaErrorHostMemoryNotRegistered = 713;
  public static final int cudaErrorHardwareStackError = 714;
  public static final int cudaErrorIllegalInstruction = 715;
  public static final int cudaErrorMisalignedAddress = 716;
  public static final int cudaErrorInvalidAddressSpace = 717;
  public static final int cudaErrorInvalidPc = 718;
  public static final int cudaErrorLaunchFailure = 719;
  public static final int cudaErrorCooperativeLaunchTooLarge = 720;
  public static final int cudaErrorTensorMemoryLeak = 721;
  public static final int cudaErrorNotPermitted = 800;
  public static final int cudaErrorNotSupported = 801;
  public static final int cudaErrorSystemNotReady = 802;
  public static final int cudaErrorSystemDriverMismatch = 803;
  public static final int cudaErrorCompatNotSupportedOnDevice = 804;
  public static final int cudaErrorTimeout = 909;
  public static final int cudaErrorExternalDevice = 911;
  public static final int cudaErrorUnknown = 999;
  public static final int jcudaInternalError = 0x80000001;

  private cudaError() {}

  /** Returns the constant's name. */
  public static String stringFor(int n) {
    return LegacyCalls.nameOf(cudaError.class, n);
  }
}

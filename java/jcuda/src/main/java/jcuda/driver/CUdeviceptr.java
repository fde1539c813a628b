package jcuda.driver;

import jcuda.Pointer;

/** A pointer to the GPU's memory. The runtime API and JCudpp take it too. */
public class CUdeviceptr extends Pointer {
  /** The null pointer, until a call such as {@code cuMemAlloc} fills it. */
  public CUdeviceptr() {}

  protected CUdeviceptr(CUdeviceptr other, long byteOffset) {
    super(other, byteOffset);
  }

  @Override
  public CUdeviceptr withByteOffset(long byteOffset) {
    return new CUdeviceptr(this, byteOffset);
  }
}

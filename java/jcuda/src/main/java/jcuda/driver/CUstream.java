package jcuda.driver;

import jcuda.NativePointerObject;
import jcuda.runtime.cudaStream_t;

/** A stream. Null, or a new object, is the default stream. */
public class CUstream extends NativePointerObject {
  public CUstream() {}

  /** The same stream as the runtime's. */
  public CUstream(cudaStream_t stream) {
    super(stream);
  }
}

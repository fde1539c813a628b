package jcuda.runtime;

import jcuda.NativePointerObject;
import jcuda.driver.CUstream;

/** A stream. Null, or a new object, is the default stream. */
public class cudaStream_t extends NativePointerObject {
  public cudaStream_t() {}

  /** The same stream as the driver's. */
  public cudaStream_t(CUstream stream) {
    super(stream);
  }
}

package jcuda.jcudpp;

import java.util.function.LongSupplier;

/** Names a library, a plan or a sparse matrix, once the creating call has filled it. */
public class CUDPPHandle {
  private static final long CUDPP_INVALID_HANDLE = 0xffffffffc0dabad1L;

  private volatile long nativeID = CUDPP_INVALID_HANDLE;

  long id() {
    return nativeID;
  }

  /** If {@code create} fails, the handle names nothing, whatever it named before. */
  void fill(LongSupplier create) {
    long id = CUDPP_INVALID_HANDLE;
    try {
      id = create.getAsLong();
    } finally {
      nativeID = id;
    }
  }

  @Override
  public String toString() {
    return "CUDPPHandle[nativeID=0x" + Long.toHexString(nativeID) + "]";
  }
}

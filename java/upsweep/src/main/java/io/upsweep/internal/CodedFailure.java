package io.upsweep.internal;

/** Why a call of JCuda or JCudpp failed, and the result code that reports it. */
public final class CodedFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;

  /** Native code calls this too. */
  public CodedFailure(int code, String cause) {
    super(cause);
    this.code = code;
  }

  public int code() {
    return code;
  }
}

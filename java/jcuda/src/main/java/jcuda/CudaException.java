package jcuda;

/** A result other than success, once exceptions are enabled. The message is the result's name. */
public class CudaException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CudaException(String message) {
    super(message);
  }

  public CudaException(String message, Throwable cause) {
    super(message, cause);
  }
}

package io.upsweep;

/** The requested device does not exist or cannot be used, or the native library cannot load. */
public final class DeviceUnavailableException extends UpsweepException {
  private static final long serialVersionUID = 1;

  /** Makes one with the given message. */
  public DeviceUnavailableException(String message) {
    super(message);
  }

  /** Makes one with the given message and cause. */
  public DeviceUnavailableException(String message, Throwable cause) {
    super(message, cause);
  }
}

package io.upsweep;

/** The GPU failed, or its context was destroyed. Its arrays are gone. */
public class DeviceLostException extends UpsweepException {
  private static final long serialVersionUID = 1;

  /** Makes one with the given message. */
  public DeviceLostException(String message) {
    super(message);
  }
}

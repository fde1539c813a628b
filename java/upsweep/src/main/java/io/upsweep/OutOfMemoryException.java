package io.upsweep;

/** A device has too little memory. The call changed no data, and the device stays usable. */
public final class OutOfMemoryException extends UpsweepException {
  private static final long serialVersionUID = 1;

  /** Makes one with the given message. */
  public OutOfMemoryException(String message) {
    super(message);
  }
}

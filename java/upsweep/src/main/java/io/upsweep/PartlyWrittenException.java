package io.upsweep;

/** The GPU was lost in the middle of a copy to a heap array, which is therefore spoiled. */
public final class PartlyWrittenException extends DeviceLostException {
  private static final long serialVersionUID = 1;

  /** Makes one with the given message. */
  public PartlyWrittenException(String message) {
    super(message);
  }
}

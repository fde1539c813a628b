package io.upsweep;

/**
 * A bad index, offset, count or divisor inside a device array. The CPU throws at once, a GPU at the
 * next wait. The operation's output is unspecified, and the device stays usable.
 */
public final class BadIndexException extends UpsweepException {
  private static final long serialVersionUID = 1;

  /** Makes one with the given message. */
  public BadIndexException(String message) {
    super(message);
  }
}

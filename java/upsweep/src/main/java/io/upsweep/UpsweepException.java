package io.upsweep;

/**
 * A failure of a device. Misuse throws Java's own exceptions instead: {@link
 * IllegalArgumentException}, {@link IllegalStateException} and their like.
 */
public class UpsweepException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes one with the given message. */
  public UpsweepException(String message) {
    super(message);
  }

  /** Makes one with the given message and cause. */
  public UpsweepException(String message, Throwable cause) {
    super(message, cause);
  }
}

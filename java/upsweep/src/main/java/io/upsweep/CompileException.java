package io.upsweep;

/** CUDA source or PTX that does not compile. The message includes the compiler's log. */
public final class CompileException extends UpsweepException {
  private static final long serialVersionUID = 1;

  private final String log;

  /** Makes one from the compiler's log. */
  public CompileException(String log) {
    super("The kernel does not compile:\n" + log.strip());
    this.log = log;
  }

  /** Returns what the compiler printed. */
  public String log() {
    return log;
  }
}

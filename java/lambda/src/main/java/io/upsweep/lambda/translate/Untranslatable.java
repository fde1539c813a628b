package io.upsweep.lambda.translate;

/** Says what keeps a lambda off the GPU. The message continues "The lambda ...". */
public final class Untranslatable extends RuntimeException {
  private static final long serialVersionUID = 1;

  private StackTraceElement where;

  /** The place is filled in on the way out of the method that was being read. */
  public Untranslatable(String reason) {
    super(reason, null, false, false);
  }

  /** Returns the innermost place in the user's code, or null if no code was read. */
  public StackTraceElement where() {
    return where;
  }

  /** Returns the reason with its subject and its place. */
  public String sentence() {
    return "the lambda " + getMessage() + (where == null ? "" : ", at " + where);
  }

  Untranslatable at(StackTraceElement place) {
    if (where == null) {
      where = place;
    }
    return this;
  }
}

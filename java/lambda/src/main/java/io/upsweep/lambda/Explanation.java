package io.upsweep.lambda;

import java.util.Optional;

/** Where a loop ran and why, from {@link Parallel#explain}. */
public final class Explanation {
  /** Has a place for the answer while the thread is in {@link #of}. */
  private static final ThreadLocal<Explanation[]> WANTED = new ThreadLocal<>();

  /** Spares programs that never ask a look at {@link #WANTED}. */
  private static volatile boolean wasEverWanted;

  private final boolean onGpu;
  private final String reason;
  private final StackTraceElement where;
  private final String cudaSource;

  Explanation(boolean onGpu, String reason, StackTraceElement where, String cudaSource) {
    this.onGpu = onGpu;
    this.reason = reason;
    this.where = where;
    this.cudaSource = cudaSource;
  }

  /** Returns whether the loop ran on a GPU. */
  public boolean ranOnGpu() {
    return onGpu;
  }

  /** Returns why it ran where it did, such as "the lambda makes an array". */
  public String reason() {
    return reason;
  }

  /** Returns the method, file and line of what could not be translated. */
  public Optional<StackTraceElement> where() {
    return Optional.ofNullable(where);
  }

  /** Returns the loop as CUDA C++, if it can be translated; this needs no GPU. */
  public Optional<String> cudaSource() {
    return Optional.ofNullable(cudaSource);
  }

  /** Returns all but the source in one line. */
  @Override
  public String toString() {
    return (onGpu ? "On the GPU: " : "On the CPU: ")
        + reason
        + (where == null ? "" : ", at " + where);
  }

  static Explanation of(Runnable call) {
    Explanation[] outer = WANTED.get();
    Explanation[] last = new Explanation[1];
    WANTED.set(last);
    wasEverWanted = true;
    try {
      call.run();
    } finally {
      WANTED.set(outer);
    }
    if (last[0] == null) {
      throw new IllegalArgumentException("call: ran no loop of Parallel's on this thread");
    }
    return last[0];
  }

  static boolean isWanted() {
    return wasEverWanted && WANTED.get() != null;
  }

  void report() {
    Explanation[] last = WANTED.get();
    if (last != null) {
      last[0] = this;
    }
  }
}

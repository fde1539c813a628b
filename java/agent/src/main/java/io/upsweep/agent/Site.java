package io.upsweep.agent;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles.Lookup;

/**
 * One place where a program runs a parallel loop. It is a constant of the rewritten class, so a
 * call that stays with the JDK costs a look at two fields.
 */
public final class Site {
  /** For the report. */
  public final String name;

  public final LoopCall call;
  private final Lookup caller;
  private final MethodHandle body;

  /** Set by the first call that gets to the engine. */
  volatile Engine.Runner runner;

  // Threads share these without a lock, since a lost update only makes a rest longer or shorter.
  private int callsToRest;
  private long longestResting;

  /** {@code body} is the lambda's method, which {@code caller} can reach. */
  public Site(String name, LoopCall call, Lookup caller, MethodHandle body) {
    this.name = name;
    this.call = call;
    this.caller = caller;
    this.body = body;
  }

  /** Returns the lambda's method. */
  public MethodHandleInfo body() {
    return caller.revealDirect(body);
  }

  /** Leaves so many of the next calls to the JDK, apart from those with more iterations. */
  public void rest(int calls, long iterations) {
    longestResting = iterations;
    callsToRest = calls;
  }

  /** Returns whether this call is one of those, and counts it if so. */
  public boolean rests(long iterations) {
    if (callsToRest <= 0 || iterations > longestResting) {
      return false;
    }
    callsToRest--;
    return true;
  }
}

package io.upsweep.agent;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What rewritten classes call. The program's own call always follows, with one argument passed
 * through here: unchanged, or, once the work is done, replaced by one that leaves nothing to do. So
 * bad arguments meet the JDK's own checks.
 */
public final class Hooks {
  /** The report wants to hear of short and resting calls too. */
  private static final boolean TELLS_ALL = Agent.options().always() || Agent.options().report();

  private static final int MIN_LENGTH = TELLS_ALL ? 1 : Engine.MIN_LENGTH;

  private Hooks() {}

  /** Returns the array to sort or accumulate. */
  public static Object whole(Object array, ArrayCall call, String site) {
    int length = lengthOf(array);
    boolean isDone = length >= MIN_LENGTH && Agent.engine().take(call, array, 0, length, site);
    return isDone ? emptyLike(array) : array;
  }

  /** Returns the end of the range to sort or accumulate. */
  public static int range(Object array, int from, int to, ArrayCall call, String site) {
    boolean isDone =
        (long) to - from >= MIN_LENGTH
            && from >= 0
            && to <= lengthOf(array)
            && Agent.engine().take(call, array, from, to, site);
    return isDone ? from : to;
  }

  /**
   * The bootstrap method of the instruction that pushes a loop's site. It has the parameters of
   * string concatenation's, which the JVM calls without first generating adapters.
   */
  public static CallSite site(
      Lookup caller, String unused, MethodType type, String name, Object... callAndBody) {
    LoopCall call = LoopCall.values()[(Integer) callAndBody[0]];
    Site site = new Site(name, call, caller, (MethodHandle) callAndBody[1]);
    return new ConstantCallSite(MethodHandles.constant(Object.class, site));
  }

  /** Returns the array to set. */
  public static Object setAll(Object array, Object function, Object[] captured, Object constant) {
    Site site = (Site) constant;
    int length = lengthOf(array);
    if (staysWithTheJdk(site, length)) {
      return array;
    }
    Loop loop = new Loop(site.call, function, captured, array, 0, length);
    return run(site, loop).isPresent() ? emptyLike(array) : array;
  }

  /** Returns the stream to call {@code forEach} or {@code sum} on. */
  public static Object stream(
      Object stream, int from, int to, Object function, Object[] captured, Object constant) {
    Site site = (Site) constant;
    if (staysWithTheJdk(site, (long) to - from)) {
      return stream;
    }
    LoopCall call = site.call;
    OptionalLong sum = run(site, new Loop(call, function, captured, null, from, to));
    if (sum.isEmpty()) {
      return stream;
    } else if (call == LoopCall.FOR_EACH) {
      return IntStream.empty();
    }
    long value = sum.getAsLong();
    return call == LoopCall.SUM_INTS ? IntStream.of((int) value) : LongStream.of(value);
  }

  private static boolean staysWithTheJdk(Site site, long iterations) {
    return iterations < MIN_LENGTH || !TELLS_ALL && site.rests(iterations);
  }

  private static OptionalLong run(Site site, Loop loop) {
    if (site.runner == null) {
      synchronized (site) {
        if (site.runner == null) {
          site.runner = Agent.engine().runnerFor(site, loop.captured().length);
        }
      }
    }
    return site.runner.run(loop);
  }

  private static int lengthOf(Object array) {
    return array == null ? 0 : Array.getLength(array);
  }

  private static Object emptyLike(Object array) {
    return Array.newInstance(array.getClass().getComponentType(), 0);
  }
}

package io.upsweep.agent;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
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
  /** The report wants to hear of short calls too. */
  private static final int MIN_LENGTH =
      Agent.options().always() || Agent.options().report() ? 1 : Engine.MIN_LENGTH;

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

  /** Returns the array to set. */
  public static Object setAll(
      Object array,
      Object function,
      Object[] captured,
      Lookup caller,
      MethodHandle body,
      LoopCall call,
      String site) {
    int length = lengthOf(array);
    if (length < MIN_LENGTH) {
      return array;
    }
    Loop loop = new Loop(call, function, captured, array, 0, length);
    return Agent.engine().take(loop, caller, body, site).isPresent() ? emptyLike(array) : array;
  }

  /** Returns the stream to call {@code forEach} or {@code sum} on. */
  public static Object stream(
      Object stream,
      int from,
      int to,
      Object function,
      Object[] captured,
      Lookup caller,
      MethodHandle body,
      LoopCall call,
      String site) {
    if ((long) to - from < MIN_LENGTH) {
      return stream;
    }
    Loop loop = new Loop(call, function, captured, null, from, to);
    OptionalLong sum = Agent.engine().take(loop, caller, body, site);
    if (sum.isEmpty()) {
      return stream;
    } else if (call == LoopCall.FOR_EACH) {
      return IntStream.empty();
    }
    long value = sum.getAsLong();
    return call == LoopCall.SUM_INTS ? IntStream.of((int) value) : LongStream.of(value);
  }

  private static int lengthOf(Object array) {
    return array == null ? 0 : Array.getLength(array);
  }

  private static Object emptyLike(Object array) {
    return Array.newInstance(array.getClass().getComponentType(), 0);
  }
}

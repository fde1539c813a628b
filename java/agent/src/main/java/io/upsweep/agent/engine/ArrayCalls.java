package io.upsweep.agent.engine;

import io.upsweep.HostArray;
import io.upsweep.Op;
import io.upsweep.PartlyWrittenException;
import io.upsweep.Upsweep;
import io.upsweep.UpsweepException;
import io.upsweep.agent.ArrayCall;
import io.upsweep.agent.Engine;
import io.upsweep.agent.Report;
import io.upsweep.internal.Natives;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sorts and prefixes. Short byte arrays aside, Upsweep is the faster at every length that gets
 * here, so the question is when to pay for loading it.
 */
final class ArrayCalls {
  /**
   * About what loading takes. It starts in the background once the JDK has spent as much. A single
   * call of that cost waits for it, because the JDK takes several times its best for the first
   * large one.
   */
  private static final long LOADING_NANOS = 100_000_000;

  // The JDK at its best, in nanoseconds an element. Its sorts use vectors from version 22 on.
  private static final double LINEAR_PASS = 0.2;
  private static final double SORTING_LEVEL = Runtime.version().feature() >= 22 ? 0.35 : 1.5;
  private static final int MAX_PARALLEL_GAIN = 4;

  /** Both sides sort bytes by counting them, so Upsweep gains only once its threads help. */
  private static final int MIN_BYTES = 1 << 17;

  private static final int ORDER_PROBES = 16;

  private final boolean always;
  private final AtomicLong jdkNanos = new AtomicLong();
  private final Preparation loading;

  ArrayCalls(boolean always, Report report) {
    this.always = always;
    this.loading =
        new Preparation(report) {
          @Override
          String prepare() {
            if (!Natives.areAvailable()) {
              return Natives.problem();
            }
            Upsweep.inclusiveScan(new int[Engine.MIN_LENGTH], Op.SUM); // Loads the classes too.
            return null;
          }
        };
  }

  /** Returns null if the call is done, else why the JDK must make it, to the same result. */
  String tryToRun(ArrayCall call, Object array, int from, int to) {
    if (array instanceof byte[] && to - from < MIN_BYTES && !always) {
      return "the JDK sorts so few bytes as quickly";
    }
    if (!loading.hasSucceeded()) {
      String notYet = load(estimateNanos(call, array, from, to));
      if (notYet != null) {
        return notYet;
      }
    }
    try {
      run(call, array, from, to);
      return null;
    } catch (PartlyWrittenException spoiled) {
      throw spoiled;
    } catch (UpsweepException nothingChanged) {
      return nothingChanged.getClass().getName();
    } catch (RuntimeException | LinkageError | OutOfMemoryError trouble) {
      if (!isSort(call)) {
        throw trouble; // The work may be done, and only a sort can be repeated.
      }
      return trouble.getClass().getName();
    }
  }

  private String load(long callNanos) {
    if (always || callNanos >= LOADING_NANOS) {
      loading.run();
    } else if (jdkNanos.addAndGet(callNanos) < LOADING_NANOS && !Natives.areLoaded()) {
      return "too little work so far to pay for loading Upsweep";
    }
    return loading.poll()
        ? null
        : loading.problem() != null ? loading.problem() : "Upsweep was loading";
  }

  private static long estimateNanos(ArrayCall call, Object array, int from, int to) {
    int length = to - from;
    boolean isCounted =
        array instanceof byte[] || array instanceof short[] || array instanceof char[];
    if (!isSort(call) || isCounted || looksEasy(array, from, to)) {
      return (long) (LINEAR_PASS * length);
    }
    int levels = Integer.SIZE - Integer.numberOfLeadingZeros(length);
    int cores = call == ArrayCall.SORT ? 1 : Runtime.getRuntime().availableProcessors();
    return (long) (SORTING_LEVEL * levels * length / Math.min(cores, MAX_PARALLEL_GAIN));
  }

  /** The JDK is through a few long runs, or a few distinct keys, in a few passes. */
  private static boolean looksEasy(Object array, int from, int to) {
    int rises = 0;
    int falls = 0;
    for (long probe = 1; probe < ORDER_PROBES; probe++) {
      int at = (int) (from + (to - from - 1) * probe / ORDER_PROBES);
      int before = Math.max(from, at - 1);
      int order = Double.compare(Array.getDouble(array, at), Array.getDouble(array, before));
      rises += order > 0 ? 1 : 0;
      falls += order < 0 ? 1 : 0;
    }
    return rises == 0 || falls == 0 || rises + falls < ORDER_PROBES - 2;
  }

  private static boolean isSort(ArrayCall call) {
    return call == ArrayCall.SORT || call == ArrayCall.PARALLEL_SORT;
  }

  private static void run(ArrayCall call, Object array, int from, int to) {
    if (array instanceof char[] chars) {
      Upsweep.sort(chars, from, to);
    } else if (isSort(call)) {
      Upsweep.sort(viewOf(array).slice(from, NaNs.moveToEnd(array, from, to)));
    } else {
      Upsweep.inclusiveScan(viewOf(array).slice(from, to), operatorOf(call));
    }
  }

  private static HostArray viewOf(Object array) {
    if (array instanceof int[] ints) {
      return HostArray.of(ints);
    } else if (array instanceof long[] longs) {
      return HostArray.of(longs);
    } else if (array instanceof float[] floats) {
      return HostArray.of(floats);
    } else if (array instanceof double[] doubles) {
      return HostArray.of(doubles);
    }
    return array instanceof short[] shorts ? HostArray.of(shorts) : HostArray.of((byte[]) array);
  }

  private static Op operatorOf(ArrayCall call) {
    return switch (call) {
      case PREFIX_PRODUCT -> Op.PRODUCT;
      case PREFIX_MIN -> Op.MIN;
      case PREFIX_MAX -> Op.MAX;
      default -> Op.SUM;
    };
  }
}

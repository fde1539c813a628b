package io.upsweep;

import io.upsweep.internal.NativePlans;
import io.upsweep.internal.Preference;
import java.lang.reflect.Array;

/** The one-liners that return indices, and leave the keys as they are. */
final class IndexOneLiners {
  /** Plain Java spends as long on a selected key as on reading k others, or at most this many. */
  private static final int KEYS_PER_SELECTED = 128;

  /** Selecting a larger share of the keys than one in this many is mostly a sort. */
  private static final int SORT_LIKE_SHARE = 8;

  private IndexOneLiners() {}

  static int[] argsort(Object keys) {
    int length = Array.getLength(keys);
    Work work = Work.argsorting(HeapArrays.typeOf(keys));
    if (PlainJava.takes(work, length)) {
      return PlainSort.order(keys, 0, length);
    }
    Argsort argsort = Argsort.of(HeapArrays.typeOf(keys));
    return natively(
        work,
        keys instanceof char[] ? argsort.unsigned() : argsort,
        NativePlans::argsortHeap,
        keys,
        new int[length]);
  }

  static int[] topK(Object keys, int k) {
    int length = Array.getLength(keys);
    if (Checks.notNegative("k", k) > length) {
      throw new IllegalArgumentException("k: is " + k + ", but there are only " + length + " keys");
    }
    if (k == 0) {
      return new int[0];
    }
    long effort = length + (long) Math.min(k, KEYS_PER_SELECTED) * k;
    if (PlainJava.takes(Work.TOP_K, (int) Math.min(effort, Integer.MAX_VALUE))) {
      return PlainTopK.largest(keys, k);
    }
    boolean mayTakeCpu = Preference.get() != Preference.CUDA;
    int[] easy = mayTakeCpu ? PlainTopK.largestIfEasy(keys, k) : null;
    if (easy != null) {
      return easy;
    }
    int[] indices = new int[k];
    if (mayTakeCpu
        && NativePlans.tryShortTopK(keys, length, OneLiners.sortOf(keys).typeCode(), indices, k)) {
      return indices;
    }
    TopK topK = TopK.of(HeapArrays.typeOf(keys), k);
    return natively(
        k > length / SORT_LIKE_SHARE ? Work.argsorting(topK.type()) : Work.TOP_K,
        keys instanceof char[] ? topK.unsigned() : topK,
        NativePlans::topKHeap,
        keys,
        indices);
  }

  private static int[] natively(
      Work work, Configuration<?> configuration, HeapRun run, Object keys, int[] indices) {
    OneLiners.runNatively(
        work,
        Array.getLength(keys),
        configuration,
        plan -> {
          try {
            run.run(plan, keys, indices);
          } catch (PartlyWrittenException failure) {
            // The caller has not seen the indices, so the CPU may still write them.
            throw new DeviceLostException(failure.getMessage());
          }
        });
    return indices;
  }

  private interface HeapRun {
    void run(long plan, Object keys, int[] indices);
  }
}

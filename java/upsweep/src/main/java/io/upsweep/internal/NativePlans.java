package io.upsweep.internal;

/** The primitives on arrays, under the rules of {@link NativeDevice}. */
public final class NativePlans {
  private NativePlans() {}

  /** Makes a scan plan. */
  public static native long planScan(
      long device, int type, int op, boolean exclusive, boolean backward, long capacity);

  /** Scans an array. */
  public static native void scan(long plan, NativeSpan input, NativeSpan output);

  /** Scans each row. */
  public static native void scanRows(
      long plan, NativeSpan input, long rows, long length, long pitch, NativeSpan output);

  /** Scans the segments that flags start. */
  public static native void scanByFlags(
      long plan, NativeSpan input, NativeSpan flags, NativeSpan output);

  /** Scans the segments between offsets. */
  public static native void scanByOffsets(
      long plan, NativeSpan input, NativeSpan offsets, NativeSpan output);

  /** Scans host data in place. */
  public static native void scanHost(long plan, NativeHost data);

  /** Scans a few elements of a heap array in place, without a plan. */
  public static native void shortScan(
      Object data, int first, int length, int type, int op, boolean exclusive);

  /** Makes a sort plan. */
  public static native long planSort(
      long device, int keyType, int valueBytes, boolean descending, int keyBits, long capacity);

  /** Sorts keys. */
  public static native void sort(long plan, NativeSpan keys, NativeSpan sortedKeys);

  /** Sorts keys with values. */
  public static native void sortPairs(
      long plan,
      NativeSpan keys,
      NativeSpan values,
      NativeSpan sortedKeys,
      NativeSpan sortedValues);

  /** Sorts the keys between offsets. */
  public static native void sortByOffsets(
      long plan, NativeSpan keys, NativeSpan offsets, NativeSpan sortedKeys);

  /** Sorts the keys and values between offsets. */
  public static native void sortPairsByOffsets(
      long plan,
      NativeSpan keys,
      NativeSpan values,
      NativeSpan offsets,
      NativeSpan sortedKeys,
      NativeSpan sortedValues);

  /** Sorts host data in place. */
  public static native void sortHost(long plan, NativeHost keys);

  /** Sorts a heap array's keys, wider than a byte, if they are few or ordered; else gives false. */
  public static native boolean tryShortSort(Object keys, int first, int length, int type);

  /** Sorts keys with values in host data, in place. */
  public static native void sortHostPairs(long plan, NativeHost keys, NativeHost values);

  /** Makes an argsort plan. */
  public static native long planArgsort(
      long device, int keyType, boolean descending, int indexType, long capacity);

  /** Writes the indices that order the keys. */
  public static native void argsort(long plan, NativeSpan keys, NativeSpan indices);

  /** Writes the indices that order a heap array. */
  public static native void argsortHeap(long plan, Object keys, int[] indices);

  /** Makes a top-k plan. */
  public static native long planTopK(
      long device, int keyType, long k, boolean smallest, int indexType, long capacity);

  /** Selects keys, with their indices. */
  public static native void topK(
      long plan, NativeSpan keys, NativeSpan topKeys, NativeSpan indices);

  /** Selects the keys of each segment, with their indices. */
  public static native void topKByOffsets(
      long plan, NativeSpan keys, NativeSpan offsets, NativeSpan topKeys, NativeSpan indices);

  /** Writes the indices of the selected keys of a heap array. */
  public static native void topKHeap(long plan, Object keys, int[] indices);

  /** As {@link #topKHeap} for the largest of few keys, without a plan; else gives false. */
  public static native boolean tryShortTopK(
      Object keys, int length, int type, int[] indices, int k);

  /** Makes a reduce plan. */
  public static native long planReduce(long device, int type, int op, long capacity);

  /** Reduces an array. */
  public static native void reduce(long plan, NativeSpan input, NativeSpan result);

  /** Makes a compact plan. */
  public static native long planCompact(long device, int type, boolean backward, long capacity);

  /** Keeps the flagged elements. */
  public static native void compact(
      long plan, NativeSpan input, NativeSpan flags, NativeSpan output, NativeSpan count);

  /** Writes CUDPP's random stream. */
  public static native void randomMd5(long device, int seed, NativeSpan output);
}

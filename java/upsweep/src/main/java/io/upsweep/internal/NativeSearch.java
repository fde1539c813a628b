package io.upsweep.internal;

/** Searches and merges, under the rules of {@link NativeDevice}. */
public final class NativeSearch {
  private NativeSearch() {}

  /** Finds lower or upper bounds. */
  public static native void bounds(
      long device, NativeSpan sorted, NativeSpan keys, NativeSpan indices, boolean upper);

  /** Finds both bounds. */
  public static native void equalRange(
      long device, NativeSpan sorted, NativeSpan keys, NativeSpan from, NativeSpan to);

  /** Merges keys. */
  public static native void merge(
      long device, NativeSpan first, NativeSpan second, NativeSpan merged);

  /** Merges keys with their values. */
  public static native void mergePairs(
      long device,
      NativeSpan firstKeys,
      NativeSpan firstValues,
      NativeSpan secondKeys,
      NativeSpan secondValues,
      NativeSpan mergedKeys,
      NativeSpan mergedValues);

  /** Finds the index of the minimum or maximum. */
  public static native void extreme(long device, NativeSpan input, NativeSpan index, boolean max);
}

package io.upsweep.internal;

/** The relatives of scan, reduce and compact, on the plans that {@link NativePlans} makes. */
public final class NativeSegments {
  private NativeSegments() {}

  /** Scans each run of equal keys. */
  public static native void scanByKey(
      long plan, NativeSpan keys, NativeSpan input, NativeSpan output);

  /** Reduces the segments between offsets. */
  public static native void reduceByOffsets(
      long plan, NativeSpan input, NativeSpan offsets, NativeSpan results);

  /** Reduces each run of equal keys. */
  public static native void reduceByKey(
      long plan,
      NativeSpan keys,
      NativeSpan input,
      NativeSpan uniqueKeys,
      NativeSpan results,
      NativeSpan count);

  /** Lists the flags that are set. */
  public static native void indices(
      long plan, NativeSpan flags, NativeSpan indices, NativeSpan count);

  /** Parts the flagged elements from the others. */
  public static native void partition(
      long plan,
      NativeSpan input,
      NativeSpan flags,
      NativeSpan kept,
      NativeSpan rest,
      NativeSpan count);

  /** Keeps one element of each run. */
  public static native void unique(
      long plan, NativeSpan input, NativeSpan output, NativeSpan count);

  /** Keeps one element of each run, with its length. */
  public static native void runLengthEncode(
      long plan, NativeSpan input, NativeSpan values, NativeSpan lengths, NativeSpan count);
}

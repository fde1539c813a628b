package io.upsweep;

/**
 * The one-call forms of the primitives that keep some elements, or work on each segment or run.
 *
 * <p>Flags are bytes or ints, one per element. A run is a stretch of consecutive keys with equal
 * bits, so sort first to get one run for each key. Where the length of a result depends on the
 * data, it goes to {@code count}, an array of one element, without waiting. Such outputs are filled
 * from their start, and the rest of them is untouched; one that is too short gives {@link
 * BadIndexException}.
 */
public sealed interface SegmentPrimitives permits Primitives {
  /** See {@link Primitives#cached}. */
  <P extends Plan> P cached(Configuration<P> configuration);

  /** Keeps the elements whose flag is not zero, in order. The output may be the input. */
  default void compact(DeviceArray input, DeviceArray flags, DeviceArray output, LongArray count) {
    cached(Compact.of(typeOf("input", input))).run(input, flags, output, count);
  }

  /** Does the same, waits, and returns the count. */
  default long compact(DeviceArray input, DeviceArray flags, DeviceArray output) {
    return cached(Compact.of(typeOf("input", input))).run(input, flags, output);
  }

  /** Writes the int or long indices of the flags that are not zero, ascending. */
  default void indicesOf(DeviceArray flags, DeviceArray indices, LongArray count) {
    cached(Compact.of(typeOf("indices", indices))).runIndices(flags, indices, count);
  }

  /** Does the same, waits, and returns the count. */
  default long indicesOf(DeviceArray flags, DeviceArray indices) {
    return cached(Compact.of(typeOf("indices", indices))).runIndices(flags, indices);
  }

  /**
   * Copies the elements whose flag is not zero to {@code kept}, which may be the input, and the
   * others to {@code rest}, both in order. The count is that of {@code kept}.
   */
  default void partition(
      DeviceArray input, DeviceArray flags, DeviceArray kept, DeviceArray rest, LongArray count) {
    cached(Compact.of(typeOf("input", input))).partition(input, flags, kept, rest, count);
  }

  /** Does the same, waits, and returns the count. */
  default long partition(DeviceArray input, DeviceArray flags, DeviceArray kept, DeviceArray rest) {
    return cached(Compact.of(typeOf("input", input))).partition(input, flags, kept, rest);
  }

  /** Keeps one element of each run. The output may be the input. */
  default void unique(DeviceArray input, DeviceArray output, LongArray count) {
    cached(Compact.of(typeOf("input", input))).unique(input, output, count);
  }

  /** Does the same, waits, and returns the count. */
  default long unique(DeviceArray input, DeviceArray output) {
    return cached(Compact.of(typeOf("input", input))).unique(input, output);
  }

  /** Writes the element of each run, and its length as an int or a long. */
  default void runLengthEncode(
      DeviceArray input, DeviceArray values, DeviceArray lengths, LongArray count) {
    cached(Compact.of(typeOf("input", input))).runLengthEncode(input, values, lengths, count);
  }

  /** Does the same, waits, and returns the count. */
  default long runLengthEncode(DeviceArray input, DeviceArray values, DeviceArray lengths) {
    return cached(Compact.of(typeOf("input", input))).runLengthEncode(input, values, lengths);
  }

  /** Writes the key of each run, and the reduction of its part of the input. */
  default void reduceByKey(
      DeviceArray keys,
      DeviceArray input,
      DeviceArray uniqueKeys,
      DeviceArray results,
      LongArray count,
      Op op) {
    cached(Reduce.of(typeOf("input", input), op)).runByKey(keys, input, uniqueKeys, results, count);
  }

  /** Does the same, waits, and returns the count. */
  default long reduceByKey(
      DeviceArray keys, DeviceArray input, DeviceArray uniqueKeys, DeviceArray results, Op op) {
    return cached(Reduce.of(typeOf("input", input), op)).runByKey(keys, input, uniqueKeys, results);
  }

  /**
   * Reduces each segment from {@code offsets[s]} up to {@code offsets[s + 1]}; an empty one gives
   * the operator's identity. The offsets (ints or longs) start at 0, never decrease and end at the
   * length.
   */
  default void reduceByOffsets(DeviceArray input, DeviceArray offsets, DeviceArray results, Op op) {
    cached(Reduce.of(typeOf("input", input), op)).runByOffsets(input, offsets, results);
  }

  /** Scans the input of each run of keys, counting each element in its own result. */
  default void inclusiveScanByKey(DeviceArray keys, DeviceArray input, DeviceArray output, Op op) {
    cached(Scan.between(input, output, op)).runByKey(keys, input, output);
  }

  /** Scans the input of each run of keys, leaving each element out of its own result. */
  default void exclusiveScanByKey(DeviceArray keys, DeviceArray input, DeviceArray output, Op op) {
    cached(Scan.between(input, output, op).exclusive()).runByKey(keys, input, output);
  }

  private static Type typeOf(String name, DeviceArray array) {
    return Checks.notNull(name, array).type();
  }
}

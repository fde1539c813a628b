package io.upsweep;

import io.upsweep.internal.NativeSearch;

/**
 * Searching and merging, which every {@link Device} has. Keys order as in a sort. Indices are ints
 * or longs, and an output overlaps nothing.
 */
public sealed interface SearchPrimitives permits Primitives {
  /**
   * Writes for each key the number of elements of {@code sorted} that come before it. Keys in
   * ascending order are the fastest.
   */
  default void lowerBound(DeviceArray sorted, DeviceArray keys, DeviceArray indices) {
    bounds(sorted, keys, indices, false);
  }

  /** As {@link #lowerBound}, but equal elements count too. */
  default void upperBound(DeviceArray sorted, DeviceArray keys, DeviceArray indices) {
    bounds(sorted, keys, indices, true);
  }

  /**
   * Finds both bounds in one pass: a key's equals are the elements of {@code sorted} from {@code
   * from} up to {@code to}.
   */
  default void equalRange(DeviceArray sorted, DeviceArray keys, DeviceArray from, DeviceArray to) {
    try (Call call = device().call()) {
      NativeSearch.equalRange(
          call.device(),
          call.span("sorted", sorted),
          call.span("keys", keys),
          call.span("from", from),
          call.span("to", to));
    }
  }

  /**
   * Merges two ascending arrays. Among equal keys, those of {@code first} come first. An input that
   * does not ascend is a {@link BadIndexException}.
   */
  default void merge(DeviceArray first, DeviceArray second, DeviceArray merged) {
    try (Call call = device().call()) {
      NativeSearch.merge(
          call.device(),
          call.span("first", first),
          call.span("second", second),
          call.span("merged", merged));
    }
  }

  /** As {@link #merge(DeviceArray, DeviceArray, DeviceArray)}, with 4- or 8-byte values. */
  default void merge(
      DeviceArray firstKeys,
      DeviceArray firstValues,
      DeviceArray secondKeys,
      DeviceArray secondValues,
      DeviceArray mergedKeys,
      DeviceArray mergedValues) {
    try (Call call = device().call()) {
      NativeSearch.mergePairs(
          call.device(),
          call.span("first keys", firstKeys),
          call.span("first values", firstValues),
          call.span("second keys", secondKeys),
          call.span("second values", secondValues),
          call.span("merged keys", mergedKeys),
          call.span("merged values", mergedValues));
    }
  }

  /**
   * Writes to an array of one element the lowest index of the element that {@link Op#MIN} picks,
   * which is a NaN if there is one; or -1 if the input is empty.
   */
  default void argmin(DeviceArray input, DeviceArray index) {
    extreme(input, index, false);
  }

  /** As {@link #argmin(DeviceArray, DeviceArray)}, but waits and returns the index. */
  default long argmin(DeviceArray input) {
    return device().awaitLong(index -> argmin(input, index));
  }

  /** As {@link #argmin(DeviceArray, DeviceArray)}, for {@link Op#MAX}. */
  default void argmax(DeviceArray input, DeviceArray index) {
    extreme(input, index, true);
  }

  /** As {@link #argmax(DeviceArray, DeviceArray)}, but waits and returns the index. */
  default long argmax(DeviceArray input) {
    return device().awaitLong(index -> argmax(input, index));
  }

  private void bounds(DeviceArray sorted, DeviceArray keys, DeviceArray indices, boolean upper) {
    try (Call call = device().call()) {
      NativeSearch.bounds(
          call.device(),
          call.span("sorted", sorted),
          call.span("keys", keys),
          call.span("indices", indices),
          upper);
    }
  }

  private void extreme(DeviceArray input, DeviceArray index, boolean max) {
    try (Call call = device().call()) {
      NativeSearch.extreme(
          call.device(), call.span("input", input), call.span("index", index), max);
    }
  }

  private Device device() {
    return (Device) this;
  }
}

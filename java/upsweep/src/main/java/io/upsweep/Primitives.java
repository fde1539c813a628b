package io.upsweep;

/**
 * The one-call forms of the primitives, which every {@link Device} has. They cover the common
 * cases; {@link #cached} gives every option and way to run.
 */
public sealed interface Primitives extends ExprPrimitives, SearchPrimitives, SegmentPrimitives
    permits Device {
  /**
   * Returns a plan that needs no capacity and no closing. Each run borrows from the device's cache,
   * which holds at most 32 plans and 256 MiB, and which scopes leave alone.
   */
  @Override
  <P extends Plan> P cached(Configuration<P> configuration);

  /** Sorts in place, ascending. */
  default void sort(DeviceArray keys) {
    cached(Sort.of(typeOf("keys", keys))).run(keys);
  }

  /** Sorts keys with their 4- or 8-byte values in place, ascending and stably. */
  default void sort(DeviceArray keys, DeviceArray values) {
    cached(Sort.of(typeOf("keys", keys), typeOf("values", values))).run(keys, values);
  }

  /** Writes the int or long indices that put the keys in ascending order, stably. */
  default void argsort(DeviceArray keys, DeviceArray indices) {
    Argsort argsort = Argsort.of(typeOf("keys", keys));
    cached(indices instanceof LongArray ? argsort.longIndices() : argsort).run(keys, indices);
  }

  /** Fills the outputs with the largest keys, largest first, and their int or long indices. */
  default void topK(DeviceArray keys, DeviceArray topKeys, DeviceArray indices) {
    TopK topK = TopK.of(typeOf("keys", keys), Checks.notNull("top keys", topKeys).length());
    cached(indices instanceof LongArray ? topK.longIndices() : topK).run(keys, topKeys, indices);
  }

  /** Scans in place, counting each element in its own result. */
  default void inclusiveScan(DeviceArray data, Op op) {
    inclusiveScan(data, data, op);
  }

  /** Scans, counting each element in its own result. Ints may be scanned into longs. */
  default void inclusiveScan(DeviceArray input, DeviceArray output, Op op) {
    cached(Scan.between(input, output, op)).run(input, output);
  }

  /** Scans in place, leaving each element out of its own result. */
  default void exclusiveScan(DeviceArray data, Op op) {
    exclusiveScan(data, data, op);
  }

  /** Scans, leaving each element out of its own result. Ints may be scanned into longs. */
  default void exclusiveScan(DeviceArray input, DeviceArray output, Op op) {
    cached(Scan.between(input, output, op).exclusive()).run(input, output);
  }

  /** Waits for the reduction, and returns it in the wrapper class of the element type. */
  default Number reduce(DeviceArray input, Op op) {
    return cached(Reduce.of(typeOf("input", input), op)).run(input);
  }

  /** Waits for the reduction, and returns it. */
  default int reduce(IntArray input, Op op) {
    return reduce((DeviceArray) input, op).intValue();
  }

  /** Waits for the reduction, and returns it. */
  default long reduce(LongArray input, Op op) {
    return reduce((DeviceArray) input, op).longValue();
  }

  /** Waits for the reduction, and returns it. */
  default float reduce(FloatArray input, Op op) {
    return reduce((DeviceArray) input, op).floatValue();
  }

  /** Waits for the reduction, and returns it. */
  default double reduce(DoubleArray input, Op op) {
    return reduce((DeviceArray) input, op).doubleValue();
  }

  /**
   * Fills {@code output} with the stream of CUDPP's {@code cudppRand}, which depends on the seed
   * and, up to 508 elements, on the length. It is not fit for cryptography.
   */
  void randomMd5(int seed, IntArray output);

  private static Type typeOf(String name, DeviceArray array) {
    return Checks.notNull(name, array).type();
  }
}

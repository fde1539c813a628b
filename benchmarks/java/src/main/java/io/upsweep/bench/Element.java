package io.upsweep.bench;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** An element type, by its array type {@code A}, so that a case is written once for all four. */
record Element<A>(
    Class<A> arrayType, int bytes, boolean isFloat, Store<A> store, RangeEquality<A> equality) {
  static final Element<int[]> INT =
      new Element<>(
          int[].class, 4, false, (array, i, bits) -> array[i] = (int) bits, Arrays::equals);
  static final Element<long[]> LONG =
      new Element<>(long[].class, 8, false, (array, i, bits) -> array[i] = bits, Arrays::equals);
  static final Element<float[]> FLOAT =
      new Element<>(
          float[].class,
          4,
          true,
          (array, i, bits) -> array[i] = (float) number(Float.intBitsToFloat((int) bits), bits),
          Arrays::equals);
  static final Element<double[]> DOUBLE =
      new Element<>(
          double[].class,
          8,
          true,
          (array, i, bits) -> array[i] = number(Double.longBitsToDouble(bits), bits),
          Arrays::equals);

  /** Long arrays are filled, copied and compared on all cores, this many elements at a time. */
  private static final int CHUNK = 1 << 21;

  /** Sets an element from its bits. */
  interface Store<A> {
    void set(A array, int i, long bits);
  }

  interface RangeEquality<A> {
    boolean test(A a, int aFrom, int aTo, A b, int bFrom, int bTo);
  }

  private interface Chunk {
    void run(int from, int to);
  }

  /** Random bits can spell NaN, which real data seldom holds. */
  private static double number(double value, long bits) {
    return Double.isNaN(value) ? Input.toUnit(bits) : value;
  }

  private static void inChunks(int length, Chunk chunk) {
    IntStream.range(0, (length + CHUNK - 1) / CHUNK)
        .parallel()
        .forEach(i -> chunk.run(i * CHUNK, Math.min(length, (i + 1) * CHUNK)));
  }

  String label() {
    return arrayType.getComponentType().getName();
  }

  long bitsOf(double value) {
    if (!isFloat) {
      return (long) value;
    }
    return bytes == 4 ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
  }

  A allocate(int length) {
    return arrayType.cast(Array.newInstance(arrayType.getComponentType(), length));
  }

  A allocateLike(A array) {
    return allocate(Array.getLength(array));
  }

  A generate(Input input, int length) {
    return fill(allocate(length), input);
  }

  A tabulate(int length, IntToLongFunction bits) {
    return fill(allocate(length), bits);
  }

  A fill(A array, Input input) {
    int length = Array.getLength(array);
    return fill(array, i -> input.bits(this, i, length));
  }

  private A fill(A array, IntToLongFunction bits) {
    inChunks(
        Array.getLength(array),
        (from, to) -> {
          for (int i = from; i < to; i++) {
            store.set(array, i, bits.applyAsLong(i));
          }
        });
    return array;
  }

  void copy(A source, A destination) {
    inChunks(
        Array.getLength(source),
        (from, to) -> System.arraycopy(source, from, destination, from, to - from));
  }

  /** The two have the same length. */
  boolean areEqual(A a, A b) {
    AtomicBoolean differ = new AtomicBoolean();
    inChunks(
        Array.getLength(a),
        (from, to) -> differ.compareAndSet(false, !equality.test(a, from, to, b, from, to)));
    return !differ.get();
  }
}

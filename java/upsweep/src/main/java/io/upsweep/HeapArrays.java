package io.upsweep;

import java.lang.reflect.Array;

/** Heap arrays whose element type is known only at run time. */
final class HeapArrays {
  private HeapArrays() {}

  /** Returns {@code SHORT} for chars, and null for booleans and objects. */
  static Type typeOf(Object array) {
    if (array instanceof int[]) {
      return Type.INT;
    } else if (array instanceof long[]) {
      return Type.LONG;
    } else if (array instanceof float[]) {
      return Type.FLOAT;
    } else if (array instanceof double[]) {
      return Type.DOUBLE;
    } else if (array instanceof short[] || array instanceof char[]) {
      return Type.SHORT;
    }
    return array instanceof byte[] ? Type.BYTE : null;
  }

  static Object copyOfRange(Object array, int from, int to) {
    Object copy = Array.newInstance(array.getClass().getComponentType(), to - from);
    System.arraycopy(array, from, copy, 0, to - from);
    return copy;
  }

  static int[] indices(int length) {
    int[] indices = new int[length];
    for (int i = 0; i < length; i++) {
      indices[i] = i;
    }
    return indices;
  }

  /** Sets {@code target[first + i] = source[order[i]]}; the two arrays are of one class. */
  static void gather(Object source, int[] order, Object target, int first) {
    for (int i = 0; i < order.length; i++) {
      move(source, order[i], target, first + i);
    }
  }

  private static void move(Object source, int from, Object target, int to) {
    if (target instanceof int[] ints) {
      ints[to] = ((int[]) source)[from];
    } else if (target instanceof long[] longs) {
      longs[to] = ((long[]) source)[from];
    } else if (target instanceof float[] floats) {
      floats[to] = ((float[]) source)[from];
    } else if (target instanceof double[] doubles) {
      doubles[to] = ((double[]) source)[from];
    } else if (target instanceof Object[] objects) {
      objects[to] = ((Object[]) source)[from];
    } else {
      System.arraycopy(source, from, target, to, 1);
    }
  }
}

package io.upsweep.agent.engine;

/** The JDK's sorts leave NaNs in their input order, whereas Upsweep's order them by their bits. */
final class NaNs {
  private NaNs() {}

  /** Moves a range's NaNs to its end, in their order, and returns where they then begin. */
  static int moveToEnd(Object array, int from, int to) {
    if (array instanceof float[] floats) {
      return moveToEnd(floats, from, to);
    }
    return array instanceof double[] doubles ? moveToEnd(doubles, from, to) : to;
  }

  private static int moveToEnd(float[] keys, int from, int to) {
    int first = to;
    for (int i = to - 1; i >= from; i--) {
      float key = keys[i];
      if (Float.isNaN(key)) {
        keys[i] = keys[--first];
        keys[first] = key;
      }
    }
    return first;
  }

  private static int moveToEnd(double[] keys, int from, int to) {
    int first = to;
    for (int i = to - 1; i >= from; i--) {
      double key = keys[i];
      if (Double.isNaN(key)) {
        keys[i] = keys[--first];
        keys[first] = key;
      }
    }
    return first;
  }
}

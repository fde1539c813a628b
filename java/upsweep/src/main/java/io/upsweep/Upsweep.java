package io.upsweep;

/**
 * Sorts, selections and scans of heap arrays, each by the fastest way for its size: plain Java, all
 * CPU cores or a GPU. The result does not depend on the way. Sorts and scans work in place.
 *
 * <p>Sorts ascend as {@link java.util.Arrays#sort(double[])} does, and keep every key's bits. A
 * range runs from {@code from} up to, but without, {@code to}; a bad one throws what {@code Arrays}
 * does. No other thread may use the range during the call.
 */
public final class Upsweep {
  private Upsweep() {}

  /** Returns, for people to read, which devices the one-liners use and why. */
  public static String diagnostics() {
    return OneLiners.diagnostics();
  }

  /** Sorts the array. */
  public static void sort(int[] keys) {
    OneLiners.sort(keys, 0, keys.length);
  }

  /** Sorts a range. */
  public static void sort(int[] keys, int from, int to) {
    OneLiners.sort(keys, from, to);
  }

  /** Sorts stably, and moves {@code values}, an array of any type, with the keys. */
  public static void sort(int[] keys, Object values) {
    OneLiners.sortPairs(keys, values);
  }

  /** Sorts a range stably, and moves the same range of the array {@code values}. */
  public static void sort(int[] keys, Object values, int from, int to) {
    OneLiners.sortPairs(keys, values, from, to);
  }

  /** Sorts the array. */
  public static void sort(long[] keys) {
    OneLiners.sort(keys, 0, keys.length);
  }

  /** Sorts a range. */
  public static void sort(long[] keys, int from, int to) {
    OneLiners.sort(keys, from, to);
  }

  /** Sorts stably, and moves {@code values}, an array of any type, with the keys. */
  public static void sort(long[] keys, Object values) {
    OneLiners.sortPairs(keys, values);
  }

  /** Sorts a range stably, and moves the same range of the array {@code values}. */
  public static void sort(long[] keys, Object values, int from, int to) {
    OneLiners.sortPairs(keys, values, from, to);
  }

  /** Sorts the array. */
  public static void sort(float[] keys) {
    OneLiners.sort(keys, 0, keys.length);
  }

  /** Sorts a range. */
  public static void sort(float[] keys, int from, int to) {
    OneLiners.sort(keys, from, to);
  }

  /** Sorts stably, and moves {@code values}, an array of any type, with the keys. */
  public static void sort(float[] keys, Object values) {
    OneLiners.sortPairs(keys, values);
  }

  /** Sorts a range stably, and moves the same range of the array {@code values}. */
  public static void sort(float[] keys, Object values, int from, int to) {
    OneLiners.sortPairs(keys, values, from, to);
  }

  /** Sorts the array. */
  public static void sort(double[] keys) {
    OneLiners.sort(keys, 0, keys.length);
  }

  /** Sorts a range. */
  public static void sort(double[] keys, int from, int to) {
    OneLiners.sort(keys, from, to);
  }

  /** Sorts stably, and moves {@code values}, an array of any type, with the keys. */
  public static void sort(double[] keys, Object values) {
    OneLiners.sortPairs(keys, values);
  }

  /** Sorts a range stably, and moves the same range of the array {@code values}. */
  public static void sort(double[] keys, Object values, int from, int to) {
    OneLiners.sortPairs(keys, values, from, to);
  }

  /** Sorts the array. */
  public static void sort(byte[] keys) {
    OneLiners.sort(keys, 0, keys.length);
  }

  /** Sorts a range. */
  public static void sort(byte[] keys, int from, int to) {
    OneLiners.sort(keys, from, to);
  }

  /** Sorts stably, and moves {@code values}, an array of any type, with the keys. */
  public static void sort(byte[] keys, Object values) {
    OneLiners.sortPairs(keys, values);
  }

  /** Sorts a range stably, and moves the same range of the array {@code values}. */
  public static void sort(byte[] keys, Object values, int from, int to) {
    OneLiners.sortPairs(keys, values, from, to);
  }

  /** Sorts the array. */
  public static void sort(short[] keys) {
    OneLiners.sort(keys, 0, keys.length);
  }

  /** Sorts a range. */
  public static void sort(short[] keys, int from, int to) {
    OneLiners.sort(keys, from, to);
  }

  /** Sorts stably, and moves {@code values}, an array of any type, with the keys. */
  public static void sort(short[] keys, Object values) {
    OneLiners.sortPairs(keys, values);
  }

  /** Sorts a range stably, and moves the same range of the array {@code values}. */
  public static void sort(short[] keys, Object values, int from, int to) {
    OneLiners.sortPairs(keys, values, from, to);
  }

  /** Sorts the array. */
  public static void sort(char[] keys) {
    OneLiners.sort(keys, 0, keys.length);
  }

  /** Sorts a range. */
  public static void sort(char[] keys, int from, int to) {
    OneLiners.sort(keys, from, to);
  }

  /** Sorts stably, and moves {@code values}, an array of any type, with the keys. */
  public static void sort(char[] keys, Object values) {
    OneLiners.sortPairs(keys, values);
  }

  /** Sorts a range stably, and moves the same range of the array {@code values}. */
  public static void sort(char[] keys, Object values, int from, int to) {
    OneLiners.sortPairs(keys, values, from, to);
  }

  /** Sorts host data of any kind and length. */
  public static void sort(HostArray keys) {
    OneLiners.sortHost(keys);
  }

  /** Sorts stably, and moves {@code values}, of 4 or 8 bytes each, with the keys. */
  public static void sort(HostArray keys, HostArray values) {
    OneLiners.sortHost(keys, values);
  }

  /** Returns the indices that put the keys in ascending order, stably. */
  public static int[] argsort(int[] keys) {
    return IndexOneLiners.argsort(keys);
  }

  /** Returns the indices that put the keys in ascending order, stably. */
  public static int[] argsort(long[] keys) {
    return IndexOneLiners.argsort(keys);
  }

  /** Returns the indices that put the keys in ascending order, stably. */
  public static int[] argsort(float[] keys) {
    return IndexOneLiners.argsort(keys);
  }

  /** Returns the indices that put the keys in ascending order, stably. */
  public static int[] argsort(double[] keys) {
    return IndexOneLiners.argsort(keys);
  }

  /** Returns the indices that put the keys in ascending order, stably. */
  public static int[] argsort(byte[] keys) {
    return IndexOneLiners.argsort(keys);
  }

  /** Returns the indices that put the keys in ascending order, stably. */
  public static int[] argsort(short[] keys) {
    return IndexOneLiners.argsort(keys);
  }

  /** Returns the indices that put the keys in ascending order, stably. */
  public static int[] argsort(char[] keys) {
    return IndexOneLiners.argsort(keys);
  }

  /** Returns the indices of the {@code k} largest keys, largest first; ties go by lowest index. */
  public static int[] topK(int[] keys, int k) {
    return IndexOneLiners.topK(keys, k);
  }

  /** Returns the indices of the {@code k} largest keys, largest first; ties go by lowest index. */
  public static int[] topK(long[] keys, int k) {
    return IndexOneLiners.topK(keys, k);
  }

  /** Returns the indices of the {@code k} largest keys, largest first; ties go by lowest index. */
  public static int[] topK(float[] keys, int k) {
    return IndexOneLiners.topK(keys, k);
  }

  /** Returns the indices of the {@code k} largest keys, largest first; ties go by lowest index. */
  public static int[] topK(double[] keys, int k) {
    return IndexOneLiners.topK(keys, k);
  }

  /** Returns the indices of the {@code k} largest keys, largest first; ties go by lowest index. */
  public static int[] topK(byte[] keys, int k) {
    return IndexOneLiners.topK(keys, k);
  }

  /** Returns the indices of the {@code k} largest keys, largest first; ties go by lowest index. */
  public static int[] topK(short[] keys, int k) {
    return IndexOneLiners.topK(keys, k);
  }

  /** Returns the indices of the {@code k} largest keys, largest first; ties go by lowest index. */
  public static int[] topK(char[] keys, int k) {
    return IndexOneLiners.topK(keys, k);
  }

  /** Replaces each element by {@code op} over itself and all before it. */
  public static void inclusiveScan(int[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, false);
  }

  /** Scans a range, inclusively. */
  public static void inclusiveScan(int[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, false);
  }

  /** Replaces each element by {@code op} over itself and all before it. */
  public static void inclusiveScan(long[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, false);
  }

  /** Scans a range, inclusively. */
  public static void inclusiveScan(long[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, false);
  }

  /** Replaces each element by {@code op} over itself and all before it. */
  public static void inclusiveScan(float[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, false);
  }

  /** Scans a range, inclusively. */
  public static void inclusiveScan(float[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, false);
  }

  /** Replaces each element by {@code op} over itself and all before it. */
  public static void inclusiveScan(double[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, false);
  }

  /** Scans a range, inclusively. */
  public static void inclusiveScan(double[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, false);
  }

  /** Replaces each element by {@code op} over itself and all before it. */
  public static void inclusiveScan(byte[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, false);
  }

  /** Scans a range, inclusively. */
  public static void inclusiveScan(byte[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, false);
  }

  /** Replaces each element by {@code op} over itself and all before it. */
  public static void inclusiveScan(short[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, false);
  }

  /** Scans a range, inclusively. */
  public static void inclusiveScan(short[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, false);
  }

  /** Scans host data of any kind and length, inclusively. */
  public static void inclusiveScan(HostArray data, Op op) {
    OneLiners.scanHost(data, op, false);
  }

  /** Scans host data of any kind and length, exclusively. */
  public static void exclusiveScan(HostArray data, Op op) {
    OneLiners.scanHost(data, op, true);
  }

  /** Replaces each element by {@code op} over all before it. */
  public static void exclusiveScan(int[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, true);
  }

  /** Scans a range, exclusively. */
  public static void exclusiveScan(int[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, true);
  }

  /** Replaces each element by {@code op} over all before it. */
  public static void exclusiveScan(long[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, true);
  }

  /** Scans a range, exclusively. */
  public static void exclusiveScan(long[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, true);
  }

  /** Replaces each element by {@code op} over all before it. */
  public static void exclusiveScan(float[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, true);
  }

  /** Scans a range, exclusively. */
  public static void exclusiveScan(float[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, true);
  }

  /** Replaces each element by {@code op} over all before it. */
  public static void exclusiveScan(double[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, true);
  }

  /** Scans a range, exclusively. */
  public static void exclusiveScan(double[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, true);
  }

  /** Replaces each element by {@code op} over all before it. */
  public static void exclusiveScan(byte[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, true);
  }

  /** Scans a range, exclusively. */
  public static void exclusiveScan(byte[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, true);
  }

  /** Replaces each element by {@code op} over all before it. */
  public static void exclusiveScan(short[] data, Op op) {
    OneLiners.scan(data, 0, data.length, op, true);
  }

  /** Scans a range, exclusively. */
  public static void exclusiveScan(short[] data, int from, int to, Op op) {
    OneLiners.scan(data, from, to, op, true);
  }
}

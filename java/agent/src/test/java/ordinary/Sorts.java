package ordinary;

import static ordinary.Outcomes.print;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.function.ObjIntConsumer;

/** Every sort and prefix of {@link Arrays}, with good and bad arguments. */
public final class Sorts {
  private Sorts() {}

  public static void main(String[] arguments) {
    each(int.class, (a, form) -> sort((int[]) a, form));
    each(long.class, (a, form) -> sort((long[]) a, form));
    each(float.class, (a, form) -> sort((float[]) a, form));
    each(double.class, (a, form) -> sort((double[]) a, form));
    each(byte.class, (a, form) -> sort((byte[]) a, form));
    each(short.class, (a, form) -> sort((short[]) a, form));
    each(char.class, (a, form) -> sort((char[]) a, form));
    each(int.class, (a, form) -> prefix((int[]) a, form));
    each(long.class, (a, form) -> prefix((long[]) a, form));
    each(int.class, (a, form) -> unmatched((int[]) a, form));

    int[] ints = {3, 2, 1};
    for (int[] range : new int[][] {{2, 1}, {-1, 2}, {0, 4}, {Integer.MIN_VALUE, 9}, {4, 4}}) {
      print("sort range", () -> after(ints, () -> Arrays.sort(ints, range[0], range[1])));
      print(
          "prefix range",
          () -> after(ints, () -> Arrays.parallelPrefix(ints, range[0], range[1], Math::max)));
    }
    print("null", () -> after(ints, () -> Arrays.sort((int[]) null)));
    print("null range", () -> after(ints, () -> Arrays.parallelSort((long[]) null, 0, 1)));
    double[] ones = {1, 1, 1};
    print("doubles", () -> after(ones, () -> Arrays.parallelPrefix(ones, Double::sum)));
  }

  private static void sort(int[] a, int form) {
    switch (form) {
      case 0 -> Arrays.sort(a);
      case 1 -> Arrays.parallelSort(a);
      case 2 -> Arrays.sort(a, 1, a.length - 1);
      default -> Arrays.parallelSort(a, 1, a.length - 1);
    }
  }

  private static void sort(long[] a, int form) {
    switch (form) {
      case 0 -> Arrays.sort(a);
      case 1 -> Arrays.parallelSort(a);
      case 2 -> Arrays.sort(a, 1, a.length - 1);
      default -> Arrays.parallelSort(a, 1, a.length - 1);
    }
  }

  private static void sort(float[] a, int form) {
    switch (form) {
      case 0 -> Arrays.sort(a);
      case 1 -> Arrays.parallelSort(a);
      case 2 -> Arrays.sort(a, 1, a.length - 1);
      default -> Arrays.parallelSort(a, 1, a.length - 1);
    }
  }

  private static void sort(double[] a, int form) {
    switch (form) {
      case 0 -> Arrays.sort(a);
      case 1 -> Arrays.parallelSort(a);
      case 2 -> Arrays.sort(a, 1, a.length - 1);
      default -> Arrays.parallelSort(a, 1, a.length - 1);
    }
  }

  private static void sort(byte[] a, int form) {
    switch (form) {
      case 0 -> Arrays.sort(a);
      case 1 -> Arrays.parallelSort(a);
      case 2 -> Arrays.sort(a, 1, a.length - 1);
      default -> Arrays.parallelSort(a, 1, a.length - 1);
    }
  }

  private static void sort(short[] a, int form) {
    switch (form) {
      case 0 -> Arrays.sort(a);
      case 1 -> Arrays.parallelSort(a);
      case 2 -> Arrays.sort(a, 1, a.length - 1);
      default -> Arrays.parallelSort(a, 1, a.length - 1);
    }
  }

  private static void sort(char[] a, int form) {
    switch (form) {
      case 0 -> Arrays.sort(a);
      case 1 -> Arrays.parallelSort(a);
      case 2 -> Arrays.sort(a, 1, a.length - 1);
      default -> Arrays.parallelSort(a, 1, a.length - 1);
    }
  }

  private static void prefix(int[] a, int form) {
    switch (form) {
      case 0 -> Arrays.parallelPrefix(a, Integer::sum);
      case 1 -> Arrays.parallelPrefix(a, (x, y) -> y * x);
      case 2 -> Arrays.parallelPrefix(a, 1, a.length - 1, Math::min);
      default -> Arrays.parallelPrefix(a, 1, a.length - 1, (x, y) -> Math.max(x, y));
    }
  }

  private static void prefix(long[] a, int form) {
    switch (form) {
      case 0 -> Arrays.parallelPrefix(a, (x, y) -> x + y);
      case 1 -> Arrays.parallelPrefix(a, Long::max);
      case 2 -> Arrays.parallelPrefix(a, 1, a.length - 1, Long::sum);
      default -> Arrays.parallelPrefix(a, 1, a.length - 1, (x, y) -> x * y);
    }
  }

  private static void unmatched(int[] a, int form) {
    IntBinaryOperator xor = (x, y) -> x ^ y;
    switch (form) {
      case 0 -> Arrays.parallelPrefix(a, (x, y) -> x | y);
      case 1 -> Arrays.parallelPrefix(a, (x, y) -> Math.max(y, y));
      case 2 -> Arrays.parallelPrefix(a, xor);
      default -> Arrays.parallelPrefix(a, form == 3 ? xor : Integer::sum);
    }
  }

  private static void each(Class<?> element, ObjIntConsumer<Object> call) {
    for (int length : new int[] {0, 1, 3, 5000, 70_001}) {
      for (int form = 0; form < 4; form++) {
        Object array = random(element, length);
        int chosen = form;
        print(element + " " + length, () -> after(array, () -> call.accept(array, chosen)));
      }
    }
  }

  private static Object after(Object array, Runnable call) {
    call.run();
    return array;
  }

  /** Integers are odd, so that products do not end in zeros. NaNs differ in their bits. */
  private static Object random(Class<?> element, int length) {
    float[] special = {Float.NaN, -0f, 0f, Float.NEGATIVE_INFINITY, Float.MIN_VALUE};
    Random random = new Random(length);
    Object array = Array.newInstance(element, length);
    for (int i = 0; i < length; i++) {
      long bits = random.nextLong() | 1;
      switch (element.getName()) {
        case "byte" -> Array.setByte(array, i, (byte) bits);
        case "short" -> Array.setShort(array, i, (short) bits);
        case "char" -> Array.setChar(array, i, (char) bits);
        case "int" -> Array.setInt(array, i, (int) bits);
        case "long" -> Array.setLong(array, i, bits);
        default -> {
          float nan = Float.intBitsToFloat((int) bits | 0x7fc00000);
          Array.setFloat(
              array,
              i,
              i % 7 == 1 ? special[i % special.length] : i % 7 == 3 || length == 3 ? nan : bits);
        }
      }
    }
    return array;
  }
}

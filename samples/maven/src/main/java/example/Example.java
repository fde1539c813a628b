package example;

import io.upsweep.Device;
import io.upsweep.DoubleArray;
import io.upsweep.Op;
import io.upsweep.SparseMatrix;
import io.upsweep.Upsweep;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Sorts, scans and multiplies in a Maven project with one dependency, and checks each result. */
public final class Example {
  private Example() {}

  /** Takes no arguments. */
  public static void main(String[] args) {
    try (Device device = Device.best()) {
      System.out.println("Java " + Runtime.version().feature() + " on " + device.name());

      int[] numbers = new SplittableRandom(1).ints(1_000_000).toArray();
      int[] expected = numbers.clone();
      Upsweep.sort(numbers);
      Arrays.sort(expected);
      check("sort", Arrays.equals(numbers, expected));

      Upsweep.inclusiveScan(numbers, Op.SUM);
      Arrays.parallelPrefix(expected, Integer::sum);
      check("scan", Arrays.equals(numbers, expected));

      SparseMatrix matrix =
          device.csr(2, 3, new int[] {0, 2, 3}, new int[] {0, 2, 1}, new double[] {1, 2, 3});
      DoubleArray y = device.doubles(matrix.rows());
      matrix.multiply(device.copyOf(new double[] {1, 10, 100}), y);
      check("SpMV", Arrays.equals(y.toArray(), new double[] {201, 30}));
    }
  }

  private static void check(String operation, boolean right) {
    if (!right) {
      throw new AssertionError(operation + " is wrong");
    }
    System.out.println("  " + operation + " is right");
  }
}

package io.upsweep.bench;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Where the entries of a square matrix are, in CSR form. */
record Sparsity(int[] offsets, int[] columns) {
  /** A cube of about {@code rows} nodes, each coupled to itself and its 26 neighbours. */
  static Sparsity stencil(int rows) {
    int side = (int) Math.round(Math.cbrt(rows));
    IntUnaryOperator width = at -> at == 0 || at == side - 1 ? 2 : 3;
    return of(
        side * side * side,
        row ->
            width.applyAsInt(row % side)
                * width.applyAsInt(row / side % side)
                * width.applyAsInt(row / side / side),
        (row, entry) -> {
          int column = 0;
          int rest = entry;
          for (int stride = 1; stride <= side * side; stride *= side) {
            int at = row / stride % side;
            column += (Math.max(at - 1, 0) + rest % width.applyAsInt(at)) * stride;
            rest /= width.applyAsInt(at);
          }
          return column;
        });
  }

  /** Sixteen entries in each row, anywhere. */
  static Sparsity random(int rows) {
    return of(rows, row -> 16, (row, entry) -> (int) (rows * unit(row, entry)));
  }

  /** Row lengths that fall off as a power, up to 4,096, and columns that favour the first. */
  static Sparsity powerLaw(int rows) {
    return of(
        rows,
        row -> (int) Math.min(2 / unit(row, -1), 4096),
        (row, entry) -> (int) (rows * Math.pow(unit(row, entry), 3)));
  }

  private static double unit(int row, int entry) {
    return Input.toUnit(Input.mix(Input.mix(row) + entry));
  }

  private static Sparsity of(int rows, IntUnaryOperator length, IntBinaryOperator column) {
    int[] offsets = new int[rows + 1];
    Arrays.parallelSetAll(offsets, row -> row == 0 ? 0 : length.applyAsInt(row - 1));
    Arrays.parallelPrefix(offsets, Integer::sum);
    int[] columns = new int[offsets[rows]];
    IntStream.range(0, rows)
        .parallel()
        .forEach(
            row -> {
              for (int i = offsets[row]; i < offsets[row + 1]; i++) {
                columns[i] = column.applyAsInt(row, i - offsets[row]);
              }
              Arrays.sort(columns, offsets[row], offsets[row + 1]);
            });
    return new Sparsity(offsets, columns);
  }

  int rows() {
    return offsets.length - 1;
  }

  /** Too many kinds for a dictionary, yet exact in every order of summing with a SMALL vector. */
  <A> A values(Element<A> type) {
    return type.tabulate(columns.length, i -> type.bitsOf(1 + (Input.mix(i) & 0x3fff)));
  }

  /** The plain loop, over the rows from {@code from} up to {@code to}. */
  void multiply(float[] values, float[] x, float[] y, int from, int to) {
    for (int row = from; row < to; row++) {
      float sum = 0;
      for (int i = offsets[row], end = offsets[row + 1]; i < end; i++) {
        sum += values[i] * x[columns[i]];
      }
      y[row] = sum;
    }
  }

  void multiply(double[] values, double[] x, double[] y, int from, int to) {
    for (int row = from; row < to; row++) {
      double sum = 0;
      for (int i = offsets[row], end = offsets[row + 1]; i < end; i++) {
        sum += values[i] * x[columns[i]];
      }
      y[row] = sum;
    }
  }
}

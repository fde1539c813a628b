package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.assertSameBits;
import static io.upsweep.Fixtures.inParallel;
import static io.upsweep.Fixtures.numbers;
import static io.upsweep.Fixtures.poisoned;
import static io.upsweep.Fixtures.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class SparseMatrixTest {
  // [2 0 1; 0 0 0], with the 2 in two parts and the columns out of order.
  private static final int[] OFFSETS = {0, 3, 3};
  private static final int[] COLUMNS = {2, 0, 0};
  private static final String FILE =
      "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 1 2\n1 3 1\n";

  @OnEveryDevice
  void multipliesEveryType(Device device) {
    List<SparseMatrix> matrices =
        List.of(
            device.csr(2, 3, OFFSETS, COLUMNS, new int[] {1, 3, -1}),
            device.csr(2, 3, OFFSETS, COLUMNS, new float[] {1, 3, -1}),
            device.csr(2, 3, OFFSETS, COLUMNS, new double[] {1, 3, -1}));
    for (SparseMatrix a : matrices) {
      assertEquals(List.of(2L, 3L, 2L), List.of(a.rows(), a.columns(), a.entries()));
      Class<?> element = a.type().primitive;
      DeviceArray x = upload(device, numbers(element, 3, i -> i + 1));
      DeviceArray y = poisoned(device, a.type(), 2);
      a.multiply(x, y);
      assertSameBits(numbers(element, 2, i -> i == 0 ? 5 : 0), y, a);
      a.multiply(x, y, 2, 3);
      a.multiply(4, x, 1, y);
      assertSameBits(numbers(element, 2, i -> i == 0 ? 45 : 0), y, a);
    }
  }

  @OnEveryDevice
  void takesCoordinatesAndDeviceArrays(Device device) {
    int[] rows = {0, 0, 0};
    LongArray offsets = device.copyOf(new long[] {0, 3, 3});
    FloatArray values = device.copyOf(new float[] {1, 3, -1});
    List<SparseMatrix> matrices =
        List.of(
            device.coordinates(2, 3, rows, COLUMNS, new int[] {1, 3, -1}),
            device.coordinates(2, 3, rows, COLUMNS, new float[] {1, 3, -1}),
            device.coordinates(2, 3, rows, COLUMNS, new double[] {1, 3, -1}),
            device.coordinates(2, 3, device.copyOf(rows), device.copyOf(COLUMNS), values),
            device.csr(2, 3, offsets, device.copyOf(COLUMNS), values));
    for (SparseMatrix a : matrices) {
      IntArray rowOffsets = device.ints(3);
      LongArray columns = device.longs(2);
      DeviceArray sums = poisoned(device, a.type(), 2);
      a.rowOffsets(rowOffsets);
      a.columnIndices(columns);
      a.values(sums);
      assertArrayEquals(new int[] {0, 2, 2}, rowOffsets.toArray());
      assertArrayEquals(new long[] {0, 2}, columns.toArray());
      assertSameBits(numbers(a.type().primitive, 2, i -> 2 - i), sums, a);
    }
  }

  @OnEveryDevice
  void transposesAndTakesNewValues(Device device) {
    SparseMatrix a = device.csr(2, 3, OFFSETS, COLUMNS, new double[] {1, 3, -1});
    a.setValues(new double[] {7, 2, 3});
    DoubleArray diagonal = device.copyOf(new double[] {9, 9});
    a.diagonal(diagonal);
    assertArrayEquals(new double[] {5, 0}, diagonal.toArray());

    SparseMatrix transpose = a.transpose();
    a.close();
    DoubleArray x = device.copyOf(new double[] {10, 1});
    DoubleArray y = device.doubles(3);
    transpose.multiply(x, y);
    assertArrayEquals(new double[] {50, 0, 70}, y.toArray());
    transpose.setValues(x);
    transpose.multiply(x, y);
    assertArrayEquals(new double[] {100, 0, 10}, y.toArray());
    assertTrue(transpose.layout().startsWith(device.isGpu() ? "rows" : "slices"));
    assertTrue(transpose.bytesPerEntry() > 0);
    assertFails(
        IllegalArgumentException.class, "values: holds", () -> transpose.setValues(new int[2]));
    assertFails(IllegalStateException.class, "matrix: is closed", a::transpose);
  }

  @OnEveryDevice
  void threadsShareOneMatrixThroughForks(Device device) throws Exception {
    SparseMatrix a = device.csr(2, 3, OFFSETS, COLUMNS, new double[] {1, 3, -1});
    inParallel(
        8,
        thread -> {
          try (Device fork = device.fork()) {
            DoubleArray y = fork.doubles(2);
            for (int i = 0; i < 50; i++) {
              a.multiply(fork.copyOf(new double[] {thread, 0, i}), y);
              assertEquals(2 * thread + i, y.get(0));
            }
          }
        });
  }

  @OnEveryDevice
  void refusesMisuse(Device device) {
    double[] values = {1, 2, 3};
    SparseMatrix a = device.csr(2, 3, OFFSETS, COLUMNS, values);
    DoubleArray x = device.doubles(3);
    assertFails(
        IllegalArgumentException.class,
        "rows: -2",
        () -> device.csr(-2, 3, OFFSETS, COLUMNS, values));
    assertFails(
        IllegalArgumentException.class,
        "row offsets",
        () -> device.csr(3, 3, OFFSETS, COLUMNS, values));
    assertFails(
        IllegalArgumentException.class, "column", () -> device.csr(2, 2, OFFSETS, COLUMNS, values));
    assertFails(
        NullPointerException.class,
        "column indices",
        () -> device.csr(2, 3, OFFSETS, null, values));
    assertFails(IllegalArgumentException.class, "y: has 3", () -> a.multiply(x, device.doubles(3)));
    try (Device other = Device.cpu()) {
      assertFails(
          IllegalArgumentException.class,
          "belongs to another device",
          () -> a.multiply(x, other.doubles(2)));
    }
    a.close();
    assertFails(
        IllegalStateException.class, "matrix: is closed", () -> a.multiply(x, device.doubles(2)));
  }

  @OnEveryDevice
  void readsFilesWhateverTheirNames(Device device, @TempDir Path folder) throws IOException {
    // By URI, which reaches names that the locale cannot spell: an accent, and a byte outside
    // UTF-8.
    for (String name : List.of("a+b%20%2520%C3%A9.mtx", "%FF.mtx")) {
      Path path = Files.writeString(Path.of(URI.create(folder.toUri() + name)), FILE);
      assertEquals(2, device.readMatrixMarket(path, Type.FLOAT).entries());
    }
  }

  @OnEveryDevice
  void namesAFileThatItCannotRead(Device device, @TempDir Path folder) throws IOException {
    String missing = folder.resolve("missing.mtx").toString();
    assertFails(
        UncheckedIOException.class, missing, () -> device.readMatrixMarket(missing, Type.DOUBLE));

    byte[] notText =
        FILE.replace("1 3 1", "1 3 \u00ff\u00f0").getBytes(StandardCharsets.ISO_8859_1);
    Path bad = Files.write(folder.resolve("bad.mtx"), notText);
    assertFails(
        UncheckedIOException.class, "bad.mtx", () -> device.readMatrixMarket(bad, Type.DOUBLE));
  }

  @OnEveryDevice
  void matchesTheReferenceResults(Device device) throws IOException {
    String data = System.getenv("UPSWEEP_DATA");
    assumeTrue(data != null && !data.isEmpty(), "UPSWEEP_DATA is not set");
    List<String> table = Files.readAllLines(Path.of(data, "expected.tsv"));
    assertTrue(table.size() > 1);
    for (String line : table.subList(1, table.size())) {
      String[] row = line.split("\t");
      Path path = Path.of(data, row[0]);
      if (row[1].equals("error") || row[1].equals("complex")) {
        assertFails(
            UncheckedIOException.class, row[0], () -> device.readMatrixMarket(path, Type.DOUBLE));
      } else {
        checkAgainstRow(device.readMatrixMarket(path, Type.DOUBLE), row);
      }
    }
  }

  /** The row has: file, rows, columns, entries, sum(y), sum(|y|), y[0] and y[last]. */
  private static void checkAgainstRow(SparseMatrix a, String[] row) {
    double[] expected = Arrays.stream(row).skip(1).mapToDouble(Double::parseDouble).toArray();
    double[] x = new double[(int) a.columns()];
    Arrays.setAll(x, j -> 1 + j % 7 / 8.0);
    DoubleArray result = (DoubleArray) poisoned(a.device(), Type.DOUBLE, (int) a.rows());
    a.multiply(a.device().copyOf(x), result);

    double[] y = result.toArray();
    assertArrayEquals(
        Arrays.copyOf(expected, 3), new double[] {a.rows(), a.columns(), a.entries()}, row[0]);
    assertEquals(expected[3], Arrays.stream(y).sum(), 1e-11 * expected[4], row[0]);
    assertEquals(expected[4], Arrays.stream(y).map(Math::abs).sum(), 1e-11 * expected[4], row[0]);
    assertEquals(expected[5], y[0], 1e-9 * Math.abs(expected[5]), row[0]);
    assertEquals(expected[6], y[y.length - 1], 1e-9 * Math.abs(expected[6]), row[0]);
  }
}

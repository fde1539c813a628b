import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.upsweep.Device;
import io.upsweep.DoubleArray;
import io.upsweep.SparseMatrix;
import io.upsweep.Type;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * Multiplies a sparse matrix by a vector: the Matrix Market file named on the command line, or else
 * the five-point Laplacian of a square grid. Plain Java computes the same product, to check it.
 */
public class SparseMultiply {
  private static final int GRID = 700;
  private static final int RUNS = 50;
  private static final Pattern FORTRAN_EXPONENT = Pattern.compile("d|(?<=[0-9.])(?=[-+])");

  /**
   * The product by plain Java, and the size of each row's terms, which scales the tolerance. {@code
   * mirror} is 1 for a symmetric matrix, -1 for a skew-symmetric one, and else 0.
   */
  private record Reference(double[] y, double[] scale, int mirror) {
    Reference(int rows, int mirror) {
      this(new double[rows], new double[rows], mirror);
    }

    void add(int row, int column, double value) {
      addTerm(row, value * elementOfX(column));
      if (mirror != 0 && row != column) {
        addTerm(column, mirror * value * elementOfX(row));
      }
    }

    private void addTerm(int row, double term) {
      y[row] += term;
      scale[row] += Math.abs(term);
    }
  }

  public static void main(String[] args) throws IOException {
    try (Device device = Device.best()) {
      System.out.println("SpMV on " + device.name());
      if (args.length > 0) {
        Path path = Path.of(args[0]);
        check(multiply(device.readMatrixMarket(path, Type.DOUBLE)), readInJava(path));
      } else {
        Reference reference = new Reference(GRID * GRID, 0);
        check(multiply(laplacian(device, reference)), reference);
      }
    } catch (UncheckedIOException badFile) {
      System.err.println(badFile.getMessage());
      System.exit(1);
    }
  }

  private static double elementOfX(int column) {
    return 1 + column % 7 / 8.0;
  }

  private static double[] multiply(SparseMatrix a) {
    Device device = a.device();
    double[] input = new double[(int) a.columns()];
    Arrays.setAll(input, SparseMultiply::elementOfX);
    DoubleArray x = device.copyOf(input);
    DoubleArray y = device.doubles(a.rows());
    a.multiply(x, y);
    double[] result = y.toArray();

    long start = System.nanoTime();
    for (int run = 0; run < RUNS; run++) {
      a.multiply(x, y);
    }
    device.synchronize();
    System.out.printf(
        "  %,d x %,d with %,d entries: %.1f microseconds per multiply%n",
        a.rows(), a.columns(), a.entries(), (System.nanoTime() - start) / 1e3 / RUNS);
    return result;
  }

  private static SparseMatrix laplacian(Device device, Reference reference) {
    int points = GRID * GRID;
    int[] offsets = new int[points + 1];
    int[] columns = new int[5 * points - 4 * GRID];
    double[] values = new double[columns.length];
    int entry = 0;
    for (int row = 0; row < points; row++) {
      for (int column : new int[] {row - GRID, row - 1, row, row + 1, row + GRID}) {
        boolean inLine = column / GRID == row / GRID || column % GRID == row % GRID;
        if (column >= 0 && column < points && inLine) {
          columns[entry] = column;
          values[entry] = column == row ? 4 : -1;
          reference.add(row, column, values[entry++]);
        }
      }
      offsets[row + 1] = entry;
    }
    return device.csr(points, points, offsets, columns, values);
  }

  /** Upsweep has read the file already, so this trusts it to be well formed. */
  private static Reference readInJava(Path path) throws IOException {
    try (BufferedReader reader = open(path)) {
      Iterator<String> lines =
          reader
              .lines()
              .map(line -> line.toLowerCase(Locale.ROOT))
              .filter(line -> !line.isBlank())
              .iterator();
      String banner = lines.next();
      int mirror = banner.contains("general") ? 0 : banner.contains("skew") ? -1 : 1;
      double[] size = nextNumbers(lines);
      Reference reference = new Reference((int) size[0], mirror);
      if (banner.contains("coordinate")) {
        for (long i = 0; i < size[2]; i++) {
          double[] entry = nextNumbers(lines);
          reference.add(
              (int) entry[0] - 1, (int) entry[1] - 1, banner.contains("pattern") ? 1 : entry[2]);
        }
        return reference;
      }
      for (int column = 0; column < size[1]; column++) {
        for (int row = mirror == 0 ? 0 : mirror == 1 ? column : column + 1; row < size[0]; row++) {
          reference.add(row, column, nextNumbers(lines)[0]);
        }
      }
      return reference;
    }
  }

  private static BufferedReader open(Path path) throws IOException {
    InputStream bytes = new BufferedInputStream(Files.newInputStream(path));
    bytes.mark(2);
    boolean gzipped = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
    bytes.reset();
    return new BufferedReader(
        new InputStreamReader(gzipped ? new GZIPInputStream(bytes) : bytes, ISO_8859_1));
  }

  private static double[] nextNumbers(Iterator<String> lines) {
    String text = "";
    while (text.isEmpty()) {
      text = lines.next().split("%", 2)[0].strip();
    }
    return Arrays.stream(text.split("\\s+")).mapToDouble(SparseMultiply::parse).toArray();
  }

  /** Takes Fortran's exponents too: 2d-3 and 0.2-002. */
  private static double parse(String number) {
    if (number.contains("n")) {
      return Double.parseDouble(number.replaceFirst("inf.*", "Infinity").replace("nan", "NaN"));
    }
    return Double.parseDouble(FORTRAN_EXPONENT.matcher(number).replaceFirst("e"));
  }

  private static void check(double[] y, Reference reference) {
    for (int row = 0; row < y.length; row++) {
      double expected = reference.y[row];
      boolean matches =
          Double.isFinite(expected)
              ? Math.abs(y[row] - expected) <= 1e-10 * reference.scale[row]
              : Double.compare(y[row], expected) == 0;
      if (!matches) {
        throw new AssertionError("row " + row + " is " + y[row] + ", not " + expected);
      }
    }
    System.out.println("  every row matches plain Java");
  }
}

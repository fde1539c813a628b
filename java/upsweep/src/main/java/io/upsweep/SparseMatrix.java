package io.upsweep;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.upsweep.internal.NativeMatrix;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.FileSystems;
import java.nio.file.Path;

/**
 * A sparse matrix of floats, doubles or ints, planned once and multiplied many times. {@link
 * Device#readMatrixMarket} and {@code Device.csr} make them.
 */
public final class SparseMatrix implements AutoCloseable {
  private final Handle handle;
  private final Type type;
  private final long rows;
  private final long columns;
  private final long entries;

  private SparseMatrix(Call call, long matrix, Type type) {
    this.handle = call.adopt(matrix);
    this.type = type;
    long[] shape = new long[3];
    NativeMatrix.shape(matrix, shape);
    this.rows = shape[0];
    this.columns = shape[1];
    this.entries = shape[2];
  }

  static SparseMatrix fromCsr(
      Device device,
      long rows,
      long columns,
      int[] rowOffsets,
      int[] columnIndices,
      Type type,
      Object values) {
    try (Call call = device.call()) {
      long matrix =
          NativeMatrix.fromCsr(
              call.device(),
              Checks.notNegative("rows", rows),
              Checks.notNegative("columns", columns),
              Checks.notNull("row offsets", rowOffsets),
              Checks.notNull("column indices", columnIndices),
              type.code,
              Checks.notNull("values", values));
      return new SparseMatrix(call, matrix, type);
    }
  }

  static SparseMatrix read(Device device, Path path, Type type) {
    byte[] name = bytesOf(Checks.notNull("path", path));
    int code = Checks.notNull("type", type).code;
    try (Call call = device.call()) {
      return new SparseMatrix(call, NativeMatrix.readMatrixMarket(call.device(), name, code), type);
    } catch (IOException error) {
      throw new UncheckedIOException(error.getMessage(), error);
    }
  }

  // A path's URI spells out the very bytes of its name; its string may have lost some to the
  // locale.
  private static byte[] bytesOf(Path path) {
    if (path.getFileSystem() != FileSystems.getDefault()) {
      throw new IllegalArgumentException("path: " + path.toUri() + " is not an ordinary file");
    }
    String escaped = path.toUri().getRawPath().replace("+", "%2B");
    return URLDecoder.decode(escaped, ISO_8859_1).getBytes(ISO_8859_1);
  }

  /** Returns the device that made this matrix. */
  public Device device() {
    return handle.device;
  }

  /** Returns the type of the entries, and of the vectors that it multiplies. */
  public Type type() {
    return type;
  }

  /** Returns the number of rows. */
  public long rows() {
    return rows;
  }

  /** Returns the number of columns. */
  public long columns() {
    return columns;
  }

  /** Returns the number of entries after adding duplicates; explicit zeros count. */
  public long entries() {
    return entries;
  }

  /** Computes y = A x. */
  public void multiply(DeviceArray x, DeviceArray y) {
    multiply(x, y, 1, 0);
  }

  /**
   * Computes y = alpha A x + beta y, with the same bits on every run. With {@code beta} 0, {@code
   * y} is not read. It runs on the device of {@code y}: this matrix's own, or a fork of it.
   */
  public void multiply(DeviceArray x, DeviceArray y, double alpha, double beta) {
    Device device = Checks.notNull("y", y).device();
    try (Call call = device.call()) {
      NativeMatrix.multiply(
          handle.admit("matrix", device), call.span("x", x), call.span("y", y), alpha, beta);
    }
  }

  /** Computes y = alpha A x + beta y, with the arguments in the order of BLAS. */
  public void multiply(double alpha, DeviceArray x, double beta, DeviceArray y) {
    multiply(x, y, alpha, beta);
  }

  /** Frees the memory, after any call that is using it. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return rows
        + " x "
        + columns
        + " "
        + type.primitive
        + " matrix with "
        + entries
        + " entries on "
        + device();
  }
}

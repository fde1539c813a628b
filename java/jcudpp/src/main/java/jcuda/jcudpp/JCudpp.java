package jcuda.jcudpp;

import static io.upsweep.internal.LegacyCalls.given;

import io.upsweep.internal.LegacyCalls;
import io.upsweep.internal.Location;
import io.upsweep.internal.NativeCudpp;
import io.upsweep.internal.PointerFields;
import jcuda.CudaException;
import jcuda.LogLevel;
import jcuda.Pointer;

/**
 * CUDPP's calls, in the forms of versions 1.1.1, 2.0 and 2.1. Each returns a {@link CUDPPResult}.
 * Outputs come before inputs.
 *
 * <p>Data is in device memory, or in a Java array or buffer, which is copied there and back. Work
 * on device memory goes to the default stream, and may still be running when a call returns. Any
 * thread may make any call. A null argument throws {@link NullPointerException}, except a sort's
 * values.
 */
public final class JCudpp {
  public static final int CUDPP_HASH_KEY_NOT_FOUND = 0xFFFFFFFF;

  private static final LegacyCalls CALLS =
      new LegacyCalls(JCudpp.class, CUDPPResult::stringFor, CudaException::new);
  private static final PointerFields FIELDS = PointerFields.of(Pointer.class);

  private JCudpp() {}

  /** Loads the native library now, as any call otherwise does. */
  public static void initialize() {
    CALLS.initialize();
  }

  /** By default the cause of each failure is logged. */
  public static void setLogLevel(LogLevel logLevel) {
    CALLS.setLogLevel(logLevel);
  }

  /** Makes every result other than success a {@link CudaException}. Off by default. */
  public static void setExceptionsEnabled(boolean enabled) {
    CALLS.setExceptionsEnabled(enabled);
  }

  /** Does nothing: the CPU stands in by itself where there is no GPU. */
  public static void setEmulation(boolean emulation) {}

  /** Makes the library handle that the 2.x forms of planning take. */
  public static int cudppCreate(CUDPPHandle theCudpp) {
    return CALLS.run(
        "cudppCreate", () -> given(theCudpp, "theCudpp").fill(NativeCudpp::createLibrary));
  }

  /** Ends a library handle. Its plans stay usable until they are destroyed. */
  public static int cudppDestroy(CUDPPHandle theCudpp) {
    return CALLS.run("cudppDestroy", () -> NativeCudpp.destroyLibrary(id(theCudpp, "theCudpp")));
  }

  /**
   * Plans in the calling thread's CUDA context, with scratch for {@code rows} rows of {@code n}
   * elements; a longer run grows the plan. {@code rowPitch} counts elements.
   */
  public static int cudppPlan(
      CUDPPHandle planHandle, CUDPPConfiguration config, long n, long rows, long rowPitch) {
    return CALLS.run("cudppPlan", () -> plan(null, planHandle, config, n, rows, rowPitch));
  }

  /** The 2.x form of planning. */
  public static int cudppPlan(
      CUDPPHandle cudppHandle,
      CUDPPHandle planHandle,
      CUDPPConfiguration config,
      long n,
      long rows,
      long rowPitch) {
    return CALLS.run(
        "cudppPlan",
        () -> plan(given(cudppHandle, "cudppHandle"), planHandle, config, n, rows, rowPitch));
  }

  /** Frees a plan, once any call that is using it has ended. */
  public static int cudppDestroyPlan(CUDPPHandle planHandle) {
    return CALLS.run(
        "cudppDestroyPlan", () -> NativeCudpp.destroyPlan(id(planHandle, "planHandle")));
  }

  /** Scans; the output may be the input. */
  public static int cudppScan(
      CUDPPHandle planHandle, Pointer d_out, Pointer d_in, long numElements) {
    return CALLS.run(
        "cudppScan",
        () ->
            NativeCudpp.scan(
                id(planHandle, "planHandle"),
                at(d_out, "d_out"),
                at(d_in, "d_in"),
                numElements,
                1));
  }

  /** Scans each row of {@code numElements} by itself. Rows lie the plan's pitch apart. */
  public static int cudppMultiScan(
      CUDPPHandle planHandle, Pointer d_out, Pointer d_in, long numElements, long numRows) {
    return CALLS.run(
        "cudppMultiScan",
        () ->
            NativeCudpp.scan(
                id(planHandle, "planHandle"),
                at(d_out, "d_out"),
                at(d_in, "d_in"),
                numElements,
                numRows));
  }

  /** Scans each segment. A non-zero 32-bit flag marks its lowest index, in both directions. */
  public static int cudppSegmentedScan(
      CUDPPHandle planHandle, Pointer d_out, Pointer d_idata, Pointer d_iflags, long numElements) {
    return CALLS.run(
        "cudppSegmentedScan",
        () ->
            NativeCudpp.segmentedScan(
                id(planHandle, "planHandle"),
                at(d_out, "d_out"),
                at(d_idata, "d_idata"),
                at(d_iflags, "d_iflags"),
                numElements));
  }

  /**
   * Keeps the elements whose 32-bit flag is not zero, and writes their number as 8 bytes, or as 4
   * where the memory holds no more.
   */
  public static int cudppCompact(
      CUDPPHandle planHandle,
      Pointer d_out,
      Pointer d_numValidElements,
      Pointer d_in,
      Pointer d_isValid,
      long numElements) {
    return CALLS.run(
        "cudppCompact",
        () ->
            NativeCudpp.compact(
                id(planHandle, "planHandle"),
                at(d_out, "d_out"),
                at(d_numValidElements, "d_numValidElements"),
                at(d_in, "d_in"),
                at(d_isValid, "d_isValid"),
                numElements));
  }

  /** Combines the elements into one. */
  public static int cudppReduce(
      CUDPPHandle planHandle, Pointer d_out, Pointer d_in, long numElements) {
    return CALLS.run(
        "cudppReduce",
        () ->
            NativeCudpp.reduce(
                id(planHandle, "planHandle"), at(d_out, "d_out"), at(d_in, "d_in"), numElements));
  }

  /**
   * The sort of 1.1.1, which always ascends. {@code keyBits} promises that integer keys fit in that
   * many low bits.
   */
  public static int cudppSort(
      CUDPPHandle planHandle, Pointer d_keys, Pointer d_values, int keyBits, long numElements) {
    return CALLS.run(
        "cudppSort",
        () ->
            NativeCudpp.sortByBits(
                id(planHandle, "planHandle"),
                at(d_keys, "d_keys"),
                FIELDS.locate(d_values),
                keyBits,
                numElements));
  }

  /** CUDPP 2.0's name for {@link #cudppRadixSort}. */
  public static int cudppSort(
      CUDPPHandle planHandle, Pointer d_keys, Pointer d_values, long numElements) {
    return CALLS.run("cudppSort", () -> sort(planHandle, false, d_keys, d_values, numElements));
  }

  /** Sorts in place and stably. Values have 32 bits, and are ignored by a keys-only plan. */
  public static int cudppRadixSort(
      CUDPPHandle planHandle, Pointer d_keys, Pointer d_values, long numElements) {
    return CALLS.run(
        "cudppRadixSort", () -> sort(planHandle, false, d_keys, d_values, numElements));
  }

  /** As {@link #cudppRadixSort}, for a plan of {@link CUDPPAlgorithm#CUDPP_SORT_MERGE}. */
  public static int cudppMergeSort(
      CUDPPHandle planHandle, Pointer d_keys, Pointer d_values, long numElements) {
    return CALLS.run("cudppMergeSort", () -> sort(planHandle, true, d_keys, d_values, numElements));
  }

  /** Copies a zero-based CSR matrix from host memory, reading {@code numRows} row indices. */
  public static int cudppSparseMatrix(
      CUDPPHandle sparseMatrixHandle,
      CUDPPConfiguration config,
      long numNonZeroElements,
      long numRows,
      Pointer A,
      Pointer h_rowIndices,
      Pointer h_indices) {
    return CALLS.run(
        "cudppSparseMatrix",
        () ->
            planMatrix(
                null,
                sparseMatrixHandle,
                config,
                numNonZeroElements,
                numRows,
                A,
                h_rowIndices,
                h_indices));
  }

  /** The 2.x form of making a sparse matrix. */
  public static int cudppSparseMatrix(
      CUDPPHandle cudppHandle,
      CUDPPHandle sparseMatrixHandle,
      CUDPPConfiguration config,
      long numNonZeroElements,
      long numRows,
      Pointer A,
      Pointer h_rowIndices,
      Pointer h_indices) {
    return CALLS.run(
        "cudppSparseMatrix",
        () ->
            planMatrix(
                given(cudppHandle, "cudppHandle"),
                sparseMatrixHandle,
                config,
                numNonZeroElements,
                numRows,
                A,
                h_rowIndices,
                h_indices));
  }

  /** Frees a matrix, once any call that is using it has ended. */
  public static int cudppDestroySparseMatrix(CUDPPHandle sparseMatrixHandle) {
    return CALLS.run(
        "cudppDestroySparseMatrix",
        () -> NativeCudpp.destroyMatrix(id(sparseMatrixHandle, "sparseMatrixHandle")));
  }

  /** Sets y = A x, where x reaches the highest column index. */
  public static int cudppSparseMatrixVectorMultiply(
      CUDPPHandle sparseMatrixHandle, Pointer d_y, Pointer d_x) {
    return CALLS.run(
        "cudppSparseMatrixVectorMultiply",
        () ->
            NativeCudpp.multiply(
                id(sparseMatrixHandle, "sparseMatrixHandle"), at(d_y, "d_y"), at(d_x, "d_x")));
  }

  /** Writes random 32-bit words: the same ones on every call, until the seed changes. */
  public static int cudppRand(CUDPPHandle planHandle, Pointer d_out, long numElements) {
    return CALLS.run(
        "cudppRand",
        () -> NativeCudpp.random(id(planHandle, "planHandle"), at(d_out, "d_out"), numElements));
  }

  /** Sets the seed, which starts as 0. */
  public static int cudppRandSeed(CUDPPHandle planHandle, int seed) {
    return CALLS.run(
        "cudppRandSeed", () -> NativeCudpp.seedRandom(id(planHandle, "planHandle"), seed));
  }

  private static void plan(
      CUDPPHandle library,
      CUDPPHandle plan,
      CUDPPConfiguration config,
      long n,
      long rows,
      long rowPitch) {
    given(plan, "planHandle");
    given(config, "config");
    plan.fill(
        () -> {
          Numbering numbering = numberingFor(library);
          return NativeCudpp.createPlan(
              numbering.nativeAlgorithm(config),
              config.op,
              numbering.nativeDatatype(config),
              config.options,
              n,
              rows,
              rowPitch);
        });
  }

  private static void planMatrix(
      CUDPPHandle library,
      CUDPPHandle matrix,
      CUDPPConfiguration config,
      long entries,
      long rows,
      Pointer values,
      Pointer rowStarts,
      Pointer columns) {
    given(matrix, "sparseMatrixHandle");
    given(config, "config");
    Location a = at(values, "A");
    Location starts = at(rowStarts, "h_rowIndices");
    Location indices = at(columns, "h_indices");
    matrix.fill(
        () -> {
          Numbering numbering = numberingFor(library);
          return NativeCudpp.createMatrix(
              numbering.nativeAlgorithm(config),
              numbering.nativeDatatype(config),
              entries,
              rows,
              a,
              starts,
              indices);
        });
  }

  private static void sort(CUDPPHandle plan, boolean merge, Pointer keys, Pointer values, long n) {
    NativeCudpp.sort(id(plan, "planHandle"), merge, at(keys, "d_keys"), FIELDS.locate(values), n);
  }

  /** {@code library} is null in the calls of 1.1.1, and must be alive in the others. */
  private static Numbering numberingFor(CUDPPHandle library) {
    if (library == null) {
      return Numbering.OF_1_1;
    }
    NativeCudpp.checkLibrary(library.id());
    return Numbering.OF_2;
  }

  private static long id(CUDPPHandle handle, String name) {
    return given(handle, name).id();
  }

  private static Location at(Pointer pointer, String name) {
    return FIELDS.locate(given(pointer, name));
  }
}

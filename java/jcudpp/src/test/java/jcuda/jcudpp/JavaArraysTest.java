package jcuda.jcudpp;

import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_COMPACT;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_RAND_MD5;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SCAN;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SORT_RADIX;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SPMVMULT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_DOUBLE;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_INT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_SHORT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_UINT;
import static jcuda.jcudpp.CUDPPOption.CUDPP_OPTION_KEY_VALUE_PAIRS;
import static jcuda.jcudpp.JCudpp.cudppCompact;
import static jcuda.jcudpp.JCudpp.cudppMultiScan;
import static jcuda.jcudpp.JCudpp.cudppRadixSort;
import static jcuda.jcudpp.JCudpp.cudppRand;
import static jcuda.jcudpp.JCudpp.cudppScan;
import static jcuda.jcudpp.JCudpp.cudppSparseMatrix;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import jcuda.Pointer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("arrays")
class JavaArraysTest extends CudppFixture {
  @Test
  void arraysAndBuffersServeAsDataAtAnyOffset() {
    CUDPPHandle scan = plan(CUDPP_SCAN, CUDPP_INT, 0);
    int[] ints = {1, 2, 3, 4};
    ByteBuffer direct = ByteBuffer.allocateDirect(13).order(ByteOrder.nativeOrder());
    Pointer unaligned = Pointer.to(direct).withByteOffset(1);
    ok(cudppScan(scan, unaligned, Pointer.toBuffer(IntBuffer.wrap(ints).position(1)), 3));
    assertEquals(9, direct.getInt(9));
    ok(cudppScan(scan, Pointer.to(ints), unaligned, 3));
    assertArrayEquals(new int[] {2, 7, 16, 4}, ints);
  }

  @Test
  void keysAndValuesMayShareAnArrayButNotOverlap() {
    CUDPPHandle sort = plan(CUDPP_SORT_RADIX, CUDPP_INT, CUDPP_OPTION_KEY_VALUE_PAIRS);
    int[] ints = {2, 1, 20, 10};
    Pointer direct = Pointer.to(ByteBuffer.allocateDirect(16));
    for (Pointer start : new Pointer[] {Pointer.to(ints), direct}) {
      assertIllegal("overlap", cudppRadixSort(sort, start, start.withByteOffset(4), 2));
      assertIllegal("overlap", cudppRadixSort(sort, start.withByteOffset(4), start, 2));
      ok(cudppRadixSort(sort, start, start.withByteOffset(8), 2));
    }
    assertArrayEquals(new int[] {1, 2, 10, 20}, ints);
  }

  @Test
  void whatACallDoesNotWriteIsKept() {
    Pointer in = Pointer.to(new short[] {1, 2, 3, 4, 5});
    short[] out = {-1, -1, -1, -1, -1};
    ok(cudppMultiScan(plan(config(CUDPP_SCAN, CUDPP_SHORT, 0), 2, 3), Pointer.to(out), in, 2, 2));
    assertArrayEquals(new short[] {1, 3, -1, 4, 9}, out);

    long[] count = {-1};
    CUDPPHandle compact = plan(CUDPP_COMPACT, CUDPP_SHORT, 0);
    Pointer flags = Pointer.to(new int[] {0, 1, 0, 0, 1});
    ok(cudppCompact(compact, Pointer.to(out).withByteOffset(4), Pointer.to(count), in, flags, 5));
    assertArrayEquals(new short[] {1, 3, 2, 5, 9}, out);
    assertEquals(2, count[0]);
    assertIllegal(
        "output", cudppCompact(compact, Pointer.to(new short[1]), Pointer.to(count), in, flags, 5));
  }

  @Test
  void compactCountsIntoAnInt() {
    int[] count = {-1};
    CUDPPHandle compact = plan(CUDPP_COMPACT, CUDPP_INT, 0);
    Pointer flags = Pointer.to(new int[] {1, 0, 1});
    ok(cudppCompact(compact, Pointer.to(new int[3]), Pointer.to(count), flags, flags, 3));
    assertEquals(2, count[0]);
  }

  @Test
  void floatsSortAsInJava() {
    double[] keys = {Double.NaN, 0.0, -0.0, -1};
    int[] values = {0, 1, 2, 3};
    ok(
        cudppRadixSort(
            plan(CUDPP_SORT_RADIX, CUDPP_DOUBLE, CUDPP_OPTION_KEY_VALUE_PAIRS),
            Pointer.to(keys),
            Pointer.to(values),
            4));
    assertArrayEquals(new double[] {-1, -0.0, 0.0, Double.NaN}, keys);
    assertArrayEquals(new int[] {3, 2, 1, 0}, values);
  }

  @Test
  void overrunsAndReadOnlyOutputsAreRefused() {
    CUDPPHandle random = plan(CUDPP_RAND_MD5, CUDPP_UINT, 0);
    int[] ints = new int[2];
    assertIllegal("12 bytes", cudppRand(random, Pointer.to(ints), 3));
    assertIllegal("ends after 0", cudppRand(random, Pointer.to(ints).withByteOffset(-4), 1));
    assertIllegal(
        "read-only",
        cudppRand(random, Pointer.to(ByteBuffer.allocateDirect(4).asReadOnlyBuffer()), 1));
    assertArrayEquals(new int[2], ints);
    Pointer two = Pointer.to(ints);
    assertIllegal(
        "rowIndices: 12 bytes",
        cudppSparseMatrix(
            new CUDPPHandle(), config(CUDPP_SPMVMULT, CUDPP_INT, 0), 2, 3, two, two, two));
  }
}

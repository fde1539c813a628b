package jcuda.jcudpp;

import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_RAND_MD5;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SCAN;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_INT;
import static jcuda.jcudpp.JCudpp.cudppDestroyPlan;
import static jcuda.jcudpp.JCudpp.cudppDestroySparseMatrix;
import static jcuda.jcudpp.JCudpp.cudppPlan;
import static jcuda.jcudpp.JCudpp.cudppRand;
import static jcuda.jcudpp.JCudpp.cudppRandSeed;
import static jcuda.jcudpp.JCudpp.cudppScan;
import static jcuda.jcudpp.JCudpp.cudppSort;
import static jcuda.jcudpp.JCudpp.cudppSparseMatrix;
import static jcuda.jcudpp.JCudpp.cudppSparseMatrixVectorMultiply;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import jcuda.Pointer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An old class file holds its version's constants as the plain numbers that these tests use. */
@Tag("arrays")
class OldClassFilesTest extends CudppFixture {
  @Test
  void versionOneDatatypesKeepTheirMeaning() {
    int[] ints = {-1, 1};
    ok(cudppSort(plan(4, 3, 32), Pointer.to(ints), null, 32, 2));
    assertArrayEquals(new int[] {1, -1}, ints);
    ok(cudppSort(plan(4, 2, 32), Pointer.to(ints), null, 32, 2));
    assertArrayEquals(new int[] {-1, 1}, ints);
    float[] floats = {0.5f, 2};
    ok(cudppScan(plan(0, 4, 0), Pointer.to(floats), Pointer.to(floats), 2));
    assertArrayEquals(new float[] {0.5f, 2.5f}, floats);
    assertIllegal("datatype", cudppPlan(new CUDPPHandle(), config(0, 6, 0), 1, 1, 0));
  }

  @Test
  void versionOneAlgorithmsKeepTheirMeaning() {
    CUDPPHandle random = plan(6, 3, 0);
    int[] words = new int[39];
    ok(cudppRandSeed(random, 9999));
    ok(cudppRand(random, Pointer.to(words), 39));
    assertEquals(0xb14a9644, words[38]);

    CUDPPHandle matrix = new CUDPPHandle();
    Pointer zero = Pointer.to(new int[1]);
    float[] y = {7};
    ok(
        cudppSparseMatrix(
            matrix, config(5, 4, 0), 1, 1, Pointer.to(new float[] {1.5f}), zero, zero));
    ok(cudppSparseMatrixVectorMultiply(matrix, Pointer.to(y), Pointer.to(new float[] {2})));
    ok(cudppDestroySparseMatrix(matrix));
    assertEquals(3, y[0]);
    assertEquals(
        "CUDPPConfiguration[CUDPP_SPMVMULT,CUDPP_ADD,CUDPP_FLOAT,(no CUDPPOption)]",
        config(5, 4, 0).toString());
    assertIllegal("algorithm", cudppPlan(matrix, config(8, 3, 0), 1, 1, 0));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 6, 7, 8, 9})
  void versionTwoIsToldToRecompile(int number) {
    CUDPPHandle plan = new CUDPPHandle();
    assertIllegal("recompile", cudppPlan(library(), plan, config(CUDPP_SCAN, number, 0), 1, 1, 0));
    assertIllegal(
        "recompile", cudppPlan(library(), plan, config(number + 3, CUDPP_INT, 0), 1, 1, 0));
    ok(cudppPlan(library(), plan, config(CUDPP_RAND_MD5, number, -1), 1, 1, 0));
    ok(cudppDestroyPlan(plan));
  }
}

package jcuda.jcudpp;

import io.upsweep.internal.CodedFailure;

/**
 * How to read a configuration's numbers. javac copies constants into class files, and JCudpp's
 * versions gave different meanings to the same algorithm and datatype numbers. Where they differed,
 * our constants have values that none of them used, so such a small number comes from an old class
 * file; the overload that it calls tells which generation.
 */
enum Numbering {
  /** Calls without a library handle, which only JCudpp for CUDPP 1.1.1 had. */
  OF_1_1 {
    @Override
    int algorithm(int number) {
      return switch (number) {
        case 5 -> CUDPPAlgorithm.CUDPP_SPMVMULT;
        case 6 -> CUDPPAlgorithm.CUDPP_RAND_MD5;
        case 7 -> CUDPPAlgorithm.CUDPP_SORT_INVALID;
        default -> number;
      };
    }

    @Override
    int datatype(int number) {
      return switch (number) {
        case 2 -> CUDPPDatatype.CUDPP_INT;
        case 3 -> CUDPPDatatype.CUDPP_UINT;
        case 4 -> CUDPPDatatype.CUDPP_FLOAT;
        default -> number;
      };
    }
  },

  /** Calls with a library handle. CUDPP 2.0 and 2.1 disagree, and nothing tells them apart. */
  OF_2 {
    @Override
    int algorithm(int number) {
      return unlessOld("algorithm", number, LAST_COMMON_ALGORITHM, 15);
    }

    @Override
    int datatype(int number) {
      return unlessOld("datatype", number, LAST_COMMON_DATATYPE, 10);
    }
  };

  /** Added to the C header's number, it gives our constant. */
  static final int OURS = 0x100;

  private static final int LAST_COMMON_ALGORITHM = CUDPPAlgorithm.CUDPP_SORT_RADIX;
  private static final int LAST_COMMON_DATATYPE = CUDPPDatatype.CUDPP_UCHAR;

  /** Returns the {@link CUDPPAlgorithm} that the number means, or else the number. */
  abstract int algorithm(int number);

  /** Returns the {@link CUDPPDatatype} that the number means, or else the number. */
  abstract int datatype(int number);

  int nativeAlgorithm(CUDPPConfiguration config) {
    return toNative(algorithm(config.algorithm), LAST_COMMON_ALGORITHM);
  }

  int nativeDatatype(CUDPPConfiguration config) {
    boolean unused = algorithm(config.algorithm) == CUDPPAlgorithm.CUDPP_RAND_MD5;
    return unused ? 0 : toNative(datatype(config.datatype), LAST_COMMON_DATATYPE);
  }

  /** What is no constant of ours comes out as none of the header's. */
  private static int toNative(int constant, int lastCommon) {
    if (constant <= lastCommon) {
      return constant;
    }
    return constant > OURS + lastCommon ? constant - OURS : -1;
  }

  private static int unlessOld(String field, int number, int lastCommon, int lastOld) {
    if (number > lastCommon && number <= lastOld) {
      throw new CodedFailure(
          CUDPPResult.CUDPP_ERROR_ILLEGAL_CONFIGURATION,
          "config."
              + field
              + " is "
              + number
              + ", a constant of JCudpp for CUDPP 2.x, whose versions numbered theirs differently;"
              + " recompile the program against this jar");
    }
    return number;
  }
}

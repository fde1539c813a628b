package io.upsweep.lambda;

/**
 * Guesses whether a loop over heap arrays pays for its copies. It measures nothing, so that a call
 * runs in the same place, and gives the same bits, every time.
 */
final class Costs {
  // All in nanoseconds.
  private static final double CPU_OPERATION = 0.25;
  private static final double GPU_OPERATION = 0.0005;
  private static final double GPU_OPERATION_OF_ONE_THREAD = 3;
  private static final double GPU_CALL = 80_000;
  private static final double COPIED_BYTE = 0.06;

  private Costs() {}

  static boolean gpuPays(long iterations, double operationsEach, long bytesMoved, int threads) {
    double cpu = operationsEach * CPU_OPERATION * iterations / Math.min(threads, iterations);
    double kernel =
        operationsEach * Math.max(GPU_OPERATION_OF_ONE_THREAD, GPU_OPERATION * iterations);
    return GPU_CALL + bytesMoved * COPIED_BYTE + kernel < cpu;
  }
}

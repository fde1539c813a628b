package io.upsweep.lambda;

import io.upsweep.DeviceArray;
import io.upsweep.Grid;
import io.upsweep.lambda.translate.Translation;
import java.util.List;

/**
 * One launch of a program's kernel. In the factories, {@code width} is the translation's.
 *
 * @param kernel its place among those of the form
 * @param arguments those between the workspace and the lambda's inputs
 */
record Launch(
    int kernel, long across, long down, long layers, int blockHeight, List<Object> arguments) {
  static final int THREADS = 256;
  static final int WARP = 32;

  private static final int MAX_BLOCKS_DOWN = 65_535;

  static List<Launch> of(Job job, int width) {
    return switch (job.form()) {
      case LINE -> List.of(line(job.from(), job.to(), width));
      case GRID -> List.of(cells((int) (job.count() / job.columns()), job.columns(), width));
      case REDUCE -> List.of(reduce(job.from(), job.to(), width));
      case SCAN -> scan(job.count(), job.sink(), job.initial(), width);
    };
  }

  static Launch line(long from, long to, int width) {
    return inRow(0, to - (from & -width), width, List.of(from, to));
  }

  static Launch reduce(long from, long to, int width) {
    long rounds = roundsFor(to - from, width);
    return inRow(0, to - from, rounds * width, List.of(from, to, rounds));
  }

  Grid grid() {
    return Grid.blocks(across, down, layers).threads(THREADS / blockHeight, blockHeight, 1);
  }

  /** A block is a warp wide, so that neighbouring rows share its cache, unless rows are few. */
  private static Launch cells(int rows, int columns, int width) {
    long batches = ceilDiv(columns, width);
    int height =
        Math.min(
            threadsFor(rows),
            THREADS / Math.min(Integer.getInteger("blockWidth", WARP), threadsFor(batches)));
    long down = ceilDiv(rows, height);
    long layers = ceilDiv(down, MAX_BLOCKS_DOWN);
    long across = ceilDiv(batches, THREADS / height);
    return new Launch(0, across, ceilDiv(down, layers), layers, height, List.of(0, columns, rows));
  }

  /** No warp starts from a total that has the last element in it. */
  private static List<Launch> scan(long count, DeviceArray output, Long initial, int width) {
    long rounds = roundsFor(count, width);
    long perThread = rounds * width;
    List<Object> own =
        List.of(0, count, rounds, output, initial != null, initial == null ? 0 : initial);
    Launch scan = inRow(1, count, perThread, own);
    return count <= perThread * WARP
        ? List.of(scan)
        : List.of(inRow(0, count - 1, perThread, List.of(0, count - 1, rounds)), scan);
  }

  private static Launch inRow(int kernel, long count, long perThread, List<Object> arguments) {
    return new Launch(kernel, ceilDiv(count, perThread * THREADS), 1, 1, 1, arguments);
  }

  private static long roundsFor(long count, int width) {
    return ceilDiv(count, (long) Translation.MAX_FOLD_BLOCKS * THREADS * width);
  }

  /** A power of two, and at most a block. */
  private static int threadsFor(long count) {
    return Integer.highestOneBit(2 * (int) Math.min(count, THREADS) - 1);
  }

  private static long ceilDiv(long positive, long divisor) {
    return (positive - 1) / divisor + 1;
  }
}

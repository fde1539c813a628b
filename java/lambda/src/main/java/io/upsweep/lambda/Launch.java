package io.upsweep.lambda;

import io.upsweep.DeviceArray;
import io.upsweep.Grid;
import io.upsweep.lambda.translate.Translation;
import java.util.ArrayList;
import java.util.List;

/**
 * One launch of a program's kernel. In the factories, {@code width} is the translation's.
 *
 * @param kernel its place among those of the form
 * @param own the arguments between the workspace and the lambda's inputs
 */
record Launch(
    int kernel, long across, long down, long layers, int blockHeight, Grid grid, Object[] own) {
  static final int THREADS = 256;
  static final int WARP = 32;

  private static final int SHARED_ARGUMENTS = 3;
  private static final int BLOCK_WIDTH = 64;
  private static final int MAX_BLOCKS_DOWN = 65_535;

  /** About what a large GPU runs at once. A constant, since it decides how floats are grouped. */
  private static final int RESIDENT_BLOCKS = 1024;

  private static final Grid NO_BLOCKS = Grid.of(0, 1);

  private Launch(int kernel, long across, long down, long layers, int height, Object... own) {
    this(
        kernel,
        across,
        down,
        layers,
        height,
        Grid.blocks(across, down, layers).threads(THREADS / height, height, 1),
        own);
  }

  static Launch[] of(Job job, int width) {
    List<Launch> launches =
        switch (job.form()) {
          case LINE -> List.of(line(job.from(), job.to(), width));
          case GRID -> cells(job.from(), job.to(), job.columns(), width);
          case REDUCE -> List.of(reduce(job.from(), job.to(), job.initial(), width));
          case SCAN -> scan(job.count(), job.sink(), job.initial(), width);
        };
    return launches.toArray(new Launch[0]);
  }

  static Launch line(long from, long to, int width) {
    return inRow(0, to - (from & -width), width, from, to);
  }

  /** {@code initial} is the bits of the first operand, or null. */
  static Launch reduce(long from, long to, Long initial, int width) {
    long rounds = roundsFor(to - from, width);
    return inRow(
        0,
        to - from,
        rounds * width,
        from,
        to,
        rounds,
        initial != null,
        initial != null ? initial : 0);
  }

  /** The same with no blocks, which stops short of the GPU. */
  Launch idle() {
    return new Launch(kernel, 0, 0, 0, blockHeight, NO_BLOCKS, own);
  }

  /** All of the kernel's arguments. */
  Object[] arguments(Object scratch, Object report, boolean isBackward, Object[] inputs) {
    Object[] all = new Object[SHARED_ARGUMENTS + own.length + inputs.length];
    all[0] = scratch;
    all[1] = report;
    all[2] = isBackward;
    System.arraycopy(own, 0, all, SHARED_ARGUMENTS, own.length);
    System.arraycopy(inputs, 0, all, SHARED_ARGUMENTS + own.length, inputs.length);
    return all;
  }

  /** A share of a grid may begin and end inside a row. */
  private static List<Launch> cells(long from, long to, int columns, int width) {
    List<Launch> launches = new ArrayList<>(1);
    for (long cell = from; cell < to; ) {
      int left = (int) (cell % columns);
      int right = (int) Math.min(columns, left + to - cell);
      int rows = right - left < columns ? 1 : (int) ((to - cell) / columns);
      launches.add(rectangle((int) (cell / columns), rows, left, right, width));
      cell += (long) rows * (right - left);
    }
    return launches;
  }

  /** A block has several rows, which share its cache, unless the grid has too few. */
  private static Launch rectangle(int top, int rows, int left, int right, int width) {
    long batches = ceilDiv(rows, width);
    int height =
        Math.min(threadsFor(batches), THREADS / Math.min(BLOCK_WIDTH, threadsFor(right - left)));
    long down = ceilDiv(batches, height);
    long layers = ceilDiv(down, MAX_BLOCKS_DOWN);
    long across = ceilDiv(right - left, THREADS / height);
    return new Launch(
        0, across, ceilDiv(down, layers), layers, height, left, right, top, top + rows);
  }

  /** No warp starts from a total that has the last element in it. */
  private static List<Launch> scan(long count, DeviceArray output, Long initial, int width) {
    long rounds = roundsFor(count, width);
    long perThread = rounds * width;
    boolean isExclusive = initial != null;
    Launch scan =
        inRow(
            1, count, perThread, 0, count, rounds, output, isExclusive, isExclusive ? initial : 0);
    return count <= perThread * WARP
        ? List.of(scan)
        : List.of(inRow(0, count - 1, perThread, 0, count - 1, rounds, false, 0L), scan);
  }

  private static Launch inRow(int kernel, long count, long perThread, Object... own) {
    return new Launch(kernel, ceilDiv(count, perThread * THREADS), 1, 1, 1, own);
  }

  /** A second round costs less than a second wave of blocks, each with its own total. */
  private static long roundsFor(long count, int width) {
    long blocks = ceilDiv(count, (long) THREADS * width);
    return Math.max(ceilDiv(blocks, Translation.MAX_FOLD_BLOCKS), blocks > RESIDENT_BLOCKS ? 2 : 1);
  }

  /** A power of two, and at most a block. */
  private static int threadsFor(long count) {
    return Integer.highestOneBit(2 * (int) Math.min(count, THREADS) - 1);
  }

  private static long ceilDiv(long positive, long divisor) {
    return (positive - 1) / divisor + 1;
  }
}

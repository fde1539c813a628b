package io.upsweep;

import java.util.Arrays;

/**
 * The threads of one launch of a {@link Kernel}. Grids are immutable. One without blocks launches
 * nothing; one beyond the GPU's limits is refused at the launch.
 */
public final class Grid {
  private static final int DEFAULT_THREADS = 256;

  // Positions in the shape.
  private static final int THREADS = 3;
  private static final int SHARED_BYTES = 6;
  private static final int COOPERATIVE = 7;

  /** As {@link io.upsweep.internal.NativeKernel#launch} takes it. */
  final long[] shape;

  private Grid(long... shape) {
    this.shape = shape;
  }

  /** Returns the fewest blocks of 256 threads that have a thread for each element. */
  public static Grid covering(long length) {
    return covering(length, DEFAULT_THREADS);
  }

  /** Returns the fewest blocks of this size that have a thread for each element. */
  public static Grid covering(long length, int threadsPerBlock) {
    return of(blocksFor("length", length, threadsPerBlock), threadsPerBlock);
  }

  /** Returns the fewest blocks of this size that have a thread for each point of a rectangle. */
  public static Grid covering(long width, long height, int blockWidth, int blockHeight) {
    return blocks(
            blocksFor("width", width, blockWidth), blocksFor("height", height, blockHeight), 1)
        .threads(blockWidth, blockHeight, 1);
  }

  /** Returns what CUDA writes as {@code <<<blocks, threadsPerBlock>>>}. */
  public static Grid of(long blocks, int threadsPerBlock) {
    return blocks(blocks, 1, 1).threads(threadsPerBlock, 1, 1);
  }

  /** Returns blocks of one thread each; {@link #threads} gives them more. */
  public static Grid blocks(long x, long y, long z) {
    Checks.notNegative("blocks", Math.min(x, Math.min(y, z)));
    return new Grid(x, y, z, 1, 1, 1, 0, 0);
  }

  /** Returns this grid with so many threads in each block. */
  public Grid threads(int x, int y, int z) {
    return with(THREADS, positive(x), positive(y), positive(z));
  }

  /** Returns this grid with so much dynamic shared memory for each block. */
  public Grid sharedBytes(int bytes) {
    return with(SHARED_BYTES, Checks.notNegative("shared bytes", bytes));
  }

  /**
   * Returns this grid with all its blocks running at once, so that they may wait for one another.
   * {@link Kernel#residentBlocks} tells how many there can be.
   */
  public Grid cooperative() {
    return with(COOPERATIVE, 1);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Grid grid && Arrays.equals(shape, grid.shape);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(shape);
  }

  @Override
  public String toString() {
    return String.format(
        shape[COOPERATIVE] == 0 ? "%s blocks of %s threads" : "%s cooperative blocks of %s threads",
        Arrays.toString(Arrays.copyOf(shape, THREADS)),
        Arrays.toString(Arrays.copyOfRange(shape, THREADS, SHARED_BYTES)));
  }

  private Grid with(int position, long... values) {
    long[] changed = shape.clone();
    System.arraycopy(values, 0, changed, position, values.length);
    return new Grid(changed);
  }

  private static long blocksFor(String name, long length, int threads) {
    return -Math.floorDiv(-Checks.notNegative(name, length), positive(threads));
  }

  private static int positive(int threads) {
    if (threads < 1) {
      throw new IllegalArgumentException("threads: a block needs at least 1, not " + threads);
    }
    return threads;
  }
}

package io.upsweep.internal;

/**
 * One or two expressions as native methods take them, and those methods, under the rules of {@link
 * NativeDevice}. C++ reads the fields by name.
 */
public final class NativeExpressions {
  /** The length of a node in {@code words}. */
  public static final int WORDS_PER_NODE = 5;

  /** Stands for no operator in {@link #scatter}. */
  public static final int REPLACE = -1;

  private final long[] words;
  private final NativeSpan[] arrays;
  private final int first;
  private final int second;

  /**
   * Keeps its arguments.
   *
   * @param words for each node, after its operands: its function, a parameter and three operands
   * @param arrays what the parameters of the array nodes index
   * @param first the node of the first expression
   * @param second the node of the second
   */
  public NativeExpressions(long[] words, NativeSpan[] arrays, int first, int second) {
    this.words = words;
    this.arrays = arrays;
    this.first = first;
    this.second = second;
  }

  /** Returns the code of the first expression's type. */
  public native int type();

  /** Writes the first expression. */
  public native void assign(long device, NativeSpan output);

  /** Reduces the first expression. */
  public native void reduce(long device, NativeSpan result, int op);

  /** Sums the products of the two expressions. */
  public native void dot(long device, NativeSpan result);

  /** Writes the norm of the first expression. */
  public native void norm(long device, NativeSpan result);

  /** Writes the first expression at the indices that the second gives. */
  public native void scatter(long device, NativeSpan output, int op);

  /** Counts the first expression's values. */
  public native void histogram(long device, double low, double high, NativeSpan counts);

  /** Keeps the first expression where the second is not zero, with a compaction plan. */
  public native void select(long plan, NativeSpan output, NativeSpan count);

  /** Lowers a table to the first expression at the second, with a compaction plan. */
  public native void relax(long plan, NativeSpan table, NativeSpan lowered, NativeSpan count);

  /** Lowers a table to the first expression at the neighbors of the second. */
  public native void relaxNeighbors(
      long device,
      NativeSpan offsets,
      NativeSpan targets,
      NativeSpan table,
      NativeSpan lowered,
      NativeSpan count);

  /** Writes the ranges from the first expression up to the second. */
  public native void ranges(long device, NativeSpan output, NativeSpan total);

  /** Expands the counts that the first expression gives. */
  public native void expand(long device, NativeSpan owners, NativeSpan ranks, NativeSpan total);
}

package io.upsweep.spark;

import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;

/** An RDD of primitive arrays, none empty, whose lengths the driver knows. */
final class Chunks {
  /** Runs in a task. {@code ordinal} counts the chunks of all partitions. */
  interface Visitor<R> extends Serializable {
    R visit(int ordinal, Object chunk);
  }

  private final JavaRDD<Object> rdd;

  /** The first chunk of each partition, and then the number of chunks. */
  private final int[] firstChunks;

  /** The first element of each chunk, and then the number of elements. */
  private final long[] starts;

  private Chunks(JavaRDD<Object> rdd, int[] firstChunks, long[] starts) {
    this.rdd = rdd;
    this.firstChunks = firstChunks;
    this.starts = starts;
  }

  /** Computes and caches the arrays. */
  static Chunks of(JavaRDD<Object> arrays) {
    JavaRDD<Object> rdd = cache(arrays);
    List<List<Integer>> lengths;
    try {
      lengths = rdd.map(Array::getLength).glom().collect();
    } catch (Exception failure) { // Spark throws checked exceptions that it does not declare.
      rdd.unpersist(false);
      throw failure;
    }
    int[] firstChunks = new int[lengths.size() + 1];
    List<Long> starts = new ArrayList<>(List.of(0L));
    for (int partition = 0; partition < lengths.size(); partition++) {
      lengths.get(partition).forEach(length -> starts.add(starts.get(starts.size() - 1) + length));
      firstChunks[partition + 1] = starts.size() - 1;
    }
    return new Chunks(rdd, firstChunks, starts.stream().mapToLong(start -> start).toArray());
  }

  static <T> JavaRDD<T> cache(JavaRDD<T> rdd) {
    return rdd.persist(StorageLevel.MEMORY_AND_DISK());
  }

  long length() {
    return starts[starts.length - 1];
  }

  long[] starts() {
    return starts;
  }

  int defaultParallelism() {
    return rdd.context().defaultParallelism();
  }

  /** Returns chunks of the same lengths, which are computed and cached when first needed. */
  Chunks transform(Visitor<Object> visitor) {
    return new Chunks(cache(map(visitor)), firstChunks, starts);
  }

  <R> JavaRDD<R> map(Visitor<R> visitor) {
    int[] firsts = firstChunks;
    long[] bounds = starts;
    return rdd.mapPartitionsWithIndex(
        (partition, chunks) ->
            new Visits<>(
                chunks,
                firsts[partition],
                Arrays.copyOfRange(bounds, firsts[partition], firsts[partition + 1] + 1),
                visitor),
        false);
  }

  void release() {
    rdd.unpersist(false);
  }

  /** Spark computes a lost partition again, which helps only if it comes out as it did before. */
  private static final class Visits<R> implements Iterator<R> {
    private final Iterator<Object> chunks;
    private final int firstOrdinal;
    private final long[] starts;
    private final Visitor<R> visitor;
    private int visited;

    Visits(Iterator<Object> chunks, int firstOrdinal, long[] starts, Visitor<R> visitor) {
      this.chunks = chunks;
      this.firstOrdinal = firstOrdinal;
      this.starts = starts;
      this.visitor = visitor;
    }

    @Override
    public boolean hasNext() {
      checkUnchanged(chunks.hasNext() == visited < starts.length - 1);
      return chunks.hasNext();
    }

    @Override
    public R next() {
      Object chunk = chunks.next();
      checkUnchanged(Array.getLength(chunk) == starts[visited + 1] - starts[visited]);
      return visitor.visit(firstOrdinal + visited++, chunk);
    }

    private static void checkUnchanged(boolean unchanged) {
      if (!unchanged) {
        throw new IllegalStateException(
            "the Dataset gave other rows when it was read again; checkpoint it first");
      }
    }
  }
}

package io.upsweep.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.posexplode;

import io.upsweep.DeviceArray;
import io.upsweep.Op;
import io.upsweep.Reduce;
import io.upsweep.Type;
import io.upsweep.Upsweep;
import java.lang.reflect.Array;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/**
 * An immutable array of ints, longs, floats or doubles, cached across a cluster in primitive
 * chunks. Each task works on the GPU that Spark assigned it, or else on its CPU cores.
 */
public final class DistributedArray implements AutoCloseable {
  /** The longest heap array that every JVM makes. */
  static final int MAX_HEAP_LENGTH = Integer.MAX_VALUE - 8;

  final SparkSession spark;
  final Kind kind;
  private final Chunks chunks;

  DistributedArray(SparkSession spark, Kind kind, Chunks chunks) {
    this.spark = spark;
    this.kind = kind;
    this.chunks = chunks;
  }

  /**
   * Reads a column without nulls, in the order of the Dataset's rows. The Dataset must give the
   * same rows in the same order if Spark has to compute it again.
   */
  public static DistributedArray of(Dataset<?> dataset, String column) {
    Dataset<Row> selected = dataset.select(column);
    if (selected.columns().length != 1) {
      throw new IllegalArgumentException("column " + column + ": is not one column");
    }
    return new DistributedArray(
        dataset.sparkSession(),
        Kind.of(selected.schema().fields()[0]),
        Chunks.of(Columns.read(selected).map(batch -> batch[0])));
  }

  /** Returns the element type. */
  public Type type() {
    return kind.type;
  }

  /** Returns the number of elements. */
  public long length() {
    return chunks.length();
  }

  /** Returns the elements in ascending order, which is that of {@link java.util.Arrays#sort}. */
  public DistributedArray sort() {
    return new DistributedArray(spark, kind, SampleSort.sort(chunks, kind));
  }

  /** Returns the scan that counts each element in its own result. Integers wrap. */
  public DistributedArray inclusiveScan(Op op) {
    return scan(op, false);
  }

  /** Returns the scan that leaves each element out of its own result. Integers wrap. */
  public DistributedArray exclusiveScan(Op op) {
    return scan(op, true);
  }

  /** Returns the result in the wrapper class of the element type: the identity, if empty. */
  public Number reduce(Op op) {
    int count = chunks.starts().length - 1;
    Object running = runningTotals(op, count == 0);
    return (Number) Array.get(running, Math.max(count - 1, 0));
  }

  /** Returns the elements as a Dataset of one column, in order. */
  public Dataset<Row> toDataset(String column) {
    return spark
        .createDataset(
            chunks.map((ordinal, chunk) -> chunk).rdd(), kind.arrayEncoder(spark.implicits()))
        .select(explode(col("value")))
        .toDF(column);
  }

  /** Returns the elements, in order, each beside its index, by which other data can be joined. */
  public Dataset<Row> toDataset(String indexColumn, String column) {
    long[] starts = chunks.starts();
    return spark
        .createDataset(
            chunks.map((ordinal, chunk) -> new Tuple2<>(starts[ordinal], chunk)).rdd(),
            Encoders.tuple(Encoders.LONG(), kind.arrayEncoder(spark.implicits())))
        .select(col("_1"), posexplode(col("_2")))
        .select(col("_1").plus(col("pos")), col("col"))
        .toDF(indexColumn, column);
  }

  /** Brings the elements to the driver, in an array of the given class, such as long[].class. */
  public <A> A toArray(Class<A> arrayClass) {
    if (!arrayClass.isArray() || !arrayClass.isInstance(kind.newArray(0))) {
      throw new IllegalArgumentException(
          "array class: " + arrayClass.getSimpleName() + " does not hold " + kind + " elements");
    }
    return arrayClass.cast(collect());
  }

  /** Drops the cached chunks. What was made from this array stays valid: Spark can recompute it. */
  @Override
  public void close() {
    chunks.release();
  }

  @Override
  public String toString() {
    return "DistributedArray of " + length() + " " + kind + " elements";
  }

  Object collect() {
    if (length() > MAX_HEAP_LENGTH) {
      throw new IllegalStateException("array: no heap array holds " + length() + " elements");
    }
    return kind.concatenate(chunks.map((ordinal, chunk) -> chunk).collect());
  }

  private DistributedArray scan(Op op, boolean exclusive) {
    Kind elements = kind;
    Object running = runningTotals(op, exclusive);
    Chunks scanned =
        chunks.transform(
            (ordinal, chunk) -> {
              int total = exclusive ? ordinal : ordinal - 1;
              Object carry = elements.copyOfRange(running, Math.max(total, 0), total + 1);
              return scanAfter(carry, chunk, elements, op, exclusive);
            });
    return new DistributedArray(spark, kind, scanned);
  }

  /** Returns the scan of the chunks' totals, with room for at least one. */
  private Object runningTotals(Op op, boolean exclusive) {
    Objects.requireNonNull(op, "op");
    Kind elements = kind;
    Object totals =
        length() == 0
            ? kind.newArray(1)
            : kind.concatenate(
                chunks.map((ordinal, chunk) -> total(chunk, elements, op)).collect());
    if (exclusive) {
      Upsweep.exclusiveScan(kind.host(totals), op);
    } else {
      Upsweep.inclusiveScan(kind.host(totals), op);
    }
    return totals;
  }

  private static Object total(Object chunk, Kind kind, Op op) {
    return Tasks.onDevice(
        device -> {
          DeviceArray total = device.zeros(kind.type, 1);
          device.cached(Reduce.of(kind.type, op)).run(kind.upload(device, chunk), total);
          return Kind.download(total);
        });
  }

  /** {@code carry} has the total of the earlier chunks, or no element if there is none. */
  private static Object scanAfter(Object carry, Object chunk, Kind kind, Op op, boolean exclusive) {
    int ahead = Array.getLength(carry);
    int length = Array.getLength(chunk);
    return Tasks.onDevice(
        device -> {
          DeviceArray both = device.zeros(kind.type, (long) ahead + length);
          both.slice(0, ahead).copyFrom(kind.host(carry));
          both.slice(ahead, both.length()).copyFrom(kind.host(chunk));
          device.inclusiveScan(both, op);
          return Kind.download(
              exclusive ? both.slice(0, length) : both.slice(ahead, both.length()));
        });
  }
}

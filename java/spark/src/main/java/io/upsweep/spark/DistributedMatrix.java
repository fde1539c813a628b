package io.upsweep.spark;

import io.upsweep.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import scala.Tuple2;

/** An immutable sparse matrix of floats, doubles or ints, cached across a cluster by rows. */
public final class DistributedMatrix implements AutoCloseable {
  /** In entries and rows together, which cost about the same. */
  private static final int BLOCK_WORK = 1 << 23;

  /** Blocks are made of this many stripes of rows in all, whose entries are counted. */
  private static final int STRIPES = 1 << 16;

  private static final int ROW = 0;
  private static final int COLUMN = 1;
  private static final int VALUE = 2;

  private final Kind kind;
  private final long rows;
  private final int columns;
  private final JavaRDD<RowBlock> blocks;

  private DistributedMatrix(Kind kind, long rows, int columns, JavaRDD<RowBlock> blocks) {
    this.kind = kind;
    this.rows = rows;
    this.columns = columns;
    this.blocks = blocks;
  }

  /**
   * Makes a matrix from a Dataset of three columns: the zero-based row, the zero-based column and
   * the value of each entry. Entries may come in any order; duplicates add.
   */
  public static DistributedMatrix of(Dataset<Row> entries, long rows, long columns) {
    if (rows < 0 || rows > (long) STRIPES * BLOCK_WORK) {
      throw new IllegalArgumentException("rows: " + rows + " is outside 0 to 2^39");
    }
    if (columns < 0 || columns > DistributedArray.MAX_HEAP_LENGTH) {
      throw new IllegalArgumentException(
          "columns: x is one heap array, which cannot have " + columns + " elements");
    }
    Kind kind = valueKind(entries.schema().fields());
    JavaRDD<Object[]> batches = Columns.read(entries).map(batch -> checked(batch, rows, columns));
    long[] starts = blockStarts(batches, rows);
    JavaRDD<RowBlock> blocks =
        batches
            .flatMapToPair(batch -> deal(batch, kind, starts).iterator())
            .partitionBy(new HashPartitioner(starts.length - 1))
            .values()
            .mapPartitionsWithIndex(
                (block, parts) -> join(parts, kind, starts[block + 1] - starts[block], columns),
                false);
    return new DistributedMatrix(kind, rows, (int) columns, Chunks.cache(blocks));
  }

  /** Returns the type of the entries, and of the vectors that it multiplies. */
  public Type type() {
    return kind.type;
  }

  /** Returns the number of rows. */
  public long rows() {
    return rows;
  }

  /** Returns the number of columns. */
  public long columns() {
    return columns;
  }

  /** Returns A x. All of {@code x} goes through the driver to every executor. */
  public DistributedArray multiply(DistributedArray x) {
    if (x.kind != kind || x.length() != columns) {
      throw new IllegalArgumentException(
          "x: has %d %s elements, but %d %s elements are needed"
              .formatted(x.length(), x.kind, columns, kind));
    }
    Broadcast<Object> everywhere =
        JavaSparkContext.fromSparkContext(blocks.context()).broadcast(x.collect());
    Chunks y = Chunks.of(blocks.map(block -> block.multiply(everywhere.value())));
    everywhere.unpersist(false);
    return new DistributedArray(x.spark, kind, y);
  }

  /** Drops the cached rows. Their device memory follows at the executors' next collection. */
  @Override
  public void close() {
    blocks.unpersist(false);
  }

  private static Kind valueKind(StructField[] fields) {
    if (fields.length != 3) {
      throw new IllegalArgumentException(
          "entries: has " + fields.length + " columns, but a row, a column and a value are needed");
    }
    for (StructField index : List.of(fields[ROW], fields[COLUMN])) {
      if (Kind.of(index) != Kind.INT && Kind.of(index) != Kind.LONG) {
        throw new IllegalArgumentException("column " + index.name() + ": must hold integers");
      }
    }
    if (Kind.of(fields[VALUE]) == Kind.LONG) {
      throw new IllegalArgumentException(
          "column " + fields[VALUE].name() + ": holds bigint; cast it to int, float or double");
    }
    return Kind.of(fields[VALUE]);
  }

  /** Returns the batch with its indices as longs. */
  private static Object[] checked(Object[] batch, long rows, long columns) {
    return new Object[] {
      indices(batch[ROW], rows, "row"), indices(batch[COLUMN], columns, "column"), batch[VALUE]
    };
  }

  private static long[] indices(Object array, long end, String name) {
    long[] indices =
        array instanceof int[] ints ? Arrays.stream(ints).asLongStream().toArray() : (long[]) array;
    for (long index : indices) {
      if (index < 0 || index >= end) {
        throw new IllegalArgumentException(
            "entries: "
                + name
                + " "
                + index
                + " is outside the matrix's "
                + end
                + " "
                + name
                + "s");
      }
    }
    return indices;
  }

  /** Returns each block's first row, and then the number of rows, for blocks of equal work. */
  private static long[] blockStarts(JavaRDD<Object[]> batches, long rows) {
    long stripeRows = rows / STRIPES + 1;
    int stripes = (int) (rows / stripeRows + 1);
    long[] entries =
        batches.treeAggregate(
            new long[stripes],
            (counts, batch) -> {
              Arrays.stream((long[]) batch[ROW]).forEach(row -> counts[(int) (row / stripeRows)]++);
              return counts;
            },
            (counts, more) -> {
              Arrays.setAll(counts, stripe -> counts[stripe] + more[stripe]);
              return counts;
            });
    long total = rows + Arrays.stream(entries).sum();
    long aim = Math.min(BLOCK_WORK, total / batches.context().defaultParallelism());
    List<Long> starts = new ArrayList<>(List.of(0L));
    long work = 0;
    for (int stripe = 0; (stripe + 1) * stripeRows < rows; stripe++) {
      work += stripeRows + entries[stripe];
      if (work >= aim) {
        starts.add((stripe + 1) * stripeRows);
        work = 0;
      }
    }
    starts.add(rows);
    return starts.stream().mapToLong(start -> start).toArray();
  }

  /** Splits a batch by block, with int indices that count from the block's first row. */
  private static List<Tuple2<Integer, Object[]>> deal(Object[] batch, Kind kind, long[] starts) {
    long[] rows = (long[]) batch[ROW];
    long[] columns = (long[]) batch[COLUMN];
    int[] blocks = new int[rows.length];
    Arrays.setAll(
        blocks, i -> SampleSort.firstFailing(starts.length, b -> starts[b] <= rows[i]) - 1);
    int[] left = new int[starts.length - 1];
    Arrays.stream(blocks).forEach(block -> left[block]++);
    Object[][] parts = new Object[left.length][];
    Arrays.setAll(
        parts, b -> new Object[] {new int[left[b]], new int[left[b]], kind.newArray(left[b])});
    int[] filled = IntStream.range(0, left.length).filter(block -> left[block] > 0).toArray();
    for (int i = rows.length - 1; i >= 0; i--) {
      Object[] part = parts[blocks[i]];
      int at = --left[blocks[i]];
      ((int[]) part[ROW])[at] = (int) (rows[i] - starts[blocks[i]]);
      ((int[]) part[COLUMN])[at] = (int) columns[i];
      System.arraycopy(batch[VALUE], i, part[VALUE], at, 1);
    }
    return Arrays.stream(filled).mapToObj(block -> new Tuple2<>(block, parts[block])).toList();
  }

  private static Iterator<RowBlock> join(
      Iterator<Object[]> source, Kind kind, long rows, long columns) {
    if (rows == 0) {
      return List.<RowBlock>of().iterator();
    }
    List<Object[]> parts = new ArrayList<>();
    source.forEachRemaining(parts::add);
    return List.of(
            new RowBlock(
                kind,
                (int) rows,
                (int) columns,
                (int[]) joined(parts, ROW, Kind.INT),
                (int[]) joined(parts, COLUMN, Kind.INT),
                joined(parts, VALUE, kind)))
        .iterator();
  }

  private static Object joined(List<Object[]> parts, int field, Kind kind) {
    return kind.concatenate(parts.stream().map(part -> part[field]).toList());
  }
}

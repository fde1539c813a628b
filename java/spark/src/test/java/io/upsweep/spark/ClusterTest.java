package io.upsweep.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Runs on two executor processes. */
@Timeout(600)
class ClusterTest {
  private static final List<Process> EXECUTORS = new ArrayList<>();
  private static SparkSession spark;
  private static JavaSparkContext context;

  @BeforeAll
  @Timeout(600)
  static void startCluster() throws IOException, InterruptedException {
    spark = LoopbackCluster.startDriver();
    context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    EXECUTORS.add(LoopbackCluster.startExecutor(spark, 1));
    EXECUTORS.add(LoopbackCluster.startExecutor(spark, 2));
    while (spark.sparkContext().getExecutorIds().size() < 2) {
      assertTrue(EXECUTORS.stream().allMatch(Process::isAlive), "an executor has died");
      Thread.sleep(50);
    }
  }

  @AfterAll
  static void stopCluster() {
    spark.stop();
    EXECUTORS.forEach(Process::destroyForcibly);
  }

  @Test
  void sortsAndScansAColumnOfSeveralChunks() {
    int length = 2 * Columns.CHUNK_LENGTH + 1001;
    Dataset<Row> table =
        spark.range(0, length, 1, 2).selectExpr("id * 7919 % 1000003 - 500000 as x");
    long[] expected = LongStream.range(0, length).map(i -> i * 7919 % 1000003 - 500000).toArray();
    try (DistributedArray x = DistributedArray.of(table, "x");
        DistributedArray sorted = x.sort();
        DistributedArray sums = sorted.inclusiveScan(Op.SUM)) {
      assertArrayEquals(expected, x.toArray(long[].class));
      assertEquals(Arrays.stream(expected).sum(), x.reduce(Op.SUM));
      Arrays.sort(expected);
      Arrays.parallelPrefix(expected, Long::sum);
      assertArrayEquals(expected, sums.toArray(long[].class));

      List<Row> rows = sums.toDataset("i", "sum").where("i % 100000 = 7").collectAsList();
      assertEquals(length / 100_000 + 1, rows.size());
      rows.forEach(row -> assertEquals(expected[(int) row.getLong(0)], row.getLong(1)));
    }
  }

  @Test
  void ordersFloatsAsJavaDoes() {
    double[] odd = {Double.NaN, 0.0, -0.0, Double.NEGATIVE_INFINITY, 2.5, -1, Double.NaN, -0.0};
    double[] lone = {7};
    DistributedArray x = arrayOf(Kind.DOUBLE, odd, odd, lone).sort();
    assertArrayEquals(
        Stream.of(odd, odd, lone).flatMapToDouble(Arrays::stream).sorted().toArray(),
        x.toDataset("x").collectAsList().stream().mapToDouble(r -> r.getDouble(0)).toArray());
    assertEquals(Double.NaN, x.reduce(Op.MIN));
  }

  @Test
  void spreadsOneKeyOverAllBuckets() {
    Chunks sorted = SampleSort.sort(chunksOf(new int[2100], new int[900]), Kind.INT);
    assertArrayEquals(
        new double[] {0, 1000, 2000, 3000},
        Arrays.stream(sorted.starts()).asDoubleStream().toArray(),
        20);
  }

  @Test
  void scansExclusivelyAcrossEmptyPartitions() {
    DistributedArray x = arrayOf(Kind.FLOAT, new float[] {3, 5}, new float[] {1, 4});
    assertArrayEquals(
        new float[] {Float.POSITIVE_INFINITY, 3, 3, 1},
        x.exclusiveScan(Op.MIN).toArray(float[].class));
    DistributedArray empty = arrayOf(Kind.INT).sort().inclusiveScan(Op.SUM);
    assertEquals(0, empty.toArray(int[].class).length);
    assertEquals(1, empty.reduce(Op.PRODUCT));
  }

  @Test
  void multipliesTwice() {
    // The first rows are empty, and rows repeat their columns.
    Dataset<Row> entries =
        spark
            .range(0, 900, 1, 2)
            .selectExpr("10 + id * id % 37", "int(id * 7 % 50)", "double(id % 5 - 2)");
    double[] expected = LongStream.range(0, 50).asDoubleStream().toArray();
    DistributedArray x = arrayOf(Kind.DOUBLE, (Object) expected);
    try (DistributedMatrix a = DistributedMatrix.of(entries, 50, 50)) {
      for (int step = 0; step < 2; step++) {
        x = a.multiply(x);
        double[] before = expected;
        expected = new double[50];
        for (int id = 0; id < 900; id++) {
          expected[10 + id * id % 37] += (id % 5 - 2) * before[id * 7 % 50];
        }
      }
      assertArrayEquals(expected, x.toArray(double[].class), 0);
      assertFails("x: has 0 INT", () -> a.multiply(arrayOf(Kind.INT)));
    }
    assertFails("row 46 is outside", () -> DistributedMatrix.of(entries, 46, 50));
  }

  @Test
  void recoversWhenATaskFailsOnce(@TempDir Path folder) {
    String marks = folder.toString();
    JavaRDD<Object> source =
        context
            .parallelize(List.of(3, 1, 2, 0), 4)
            .map(
                part -> {
                  TaskContext task = TaskContext.get();
                  Files.writeString(Path.of(marks, "executor " + SparkEnv.get().executorId()), "");
                  if (part == 1 && task.attemptNumber() == 0) {
                    Files.writeString(Path.of(marks, "failure in stage " + task.stageId()), "");
                    throw new IOException("a planned failure");
                  }
                  return new int[] {part + 4, part};
                });
    DistributedArray x = new DistributedArray(spark, Kind.INT, Chunks.of(source));
    source.unpersist(true); // So it fails again in each stage that reads it.
    DistributedArray sorted = x.sort();
    sorted.close();
    assertArrayEquals(
        new int[] {0, 1, 3, 6, 10, 15, 21, 28}, sorted.inclusiveScan(Op.SUM).toArray(int[].class));
    List<String> names = List.of(folder.toFile().list());
    assertTrue(names.containsAll(List.of("executor 1", "executor 2")), names.toString());
    assertEquals(3, names.stream().filter(name -> name.startsWith("failure")).count());
  }

  @Test
  void refusesWhatItCannotHold() {
    Dataset<Row> table = spark.range(3).selectExpr("nullif(id, 1) as gaps", "string(id) as text");
    assertFails("column gaps: holds a null", () -> DistributedArray.of(table, "gaps"));
    assertFails("column text: holds string", () -> DistributedArray.of(table, "text"));
    assertFails("int[] does not hold LONG", () -> arrayOf(Kind.LONG).toArray(int[].class));

    JavaRDD<Object> unsteady =
        context.parallelize(List.of(0), 1).map(part -> new int[1 + TaskContext.get().stageId()]);
    DistributedArray x = new DistributedArray(spark, Kind.INT, Chunks.of(unsteady));
    unsteady.unpersist(true);
    assertFails("other rows", () -> x.reduce(Op.SUM));
  }

  /** With more partitions than chunks. */
  private static Chunks chunksOf(Object... chunks) {
    return Chunks.of(context.parallelize(List.of(chunks), chunks.length + 1));
  }

  private static DistributedArray arrayOf(Kind kind, Object... chunks) {
    return new DistributedArray(spark, kind, chunksOf(chunks));
  }

  private static void assertFails(String words, Executable call) {
    String message = assertThrows(Exception.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }
}

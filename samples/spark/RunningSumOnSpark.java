import io.upsweep.Op;
import io.upsweep.spark.DistributedArray;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Sorts 2^26 longs, or 2 to the power of the argument, and takes their running sum: with Upsweep
 * and with Spark SQL, from a Dataset to a Dataset, on the same cores.
 */
public class RunningSumOnSpark {
  private record Timed(Row digest, double seconds) {}

  public static void main(String[] args) {
    int exponent = args.length > 0 ? Integer.parseInt(args[0]) : 26;
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.ansi.enabled", false) // Sums wrap, on both sides.
            .getOrCreate();
    try {
      compare(keys(spark, Math.min(exponent, 20))); // Warms the JVM up for both.
      double ratio = compare(keys(spark, exponent));
      System.out.printf(
          Locale.ROOT, "The results agree. Spark SQL's time over Upsweep's: %.2f%n", ratio);
    } finally {
      spark.stop();
    }
  }

  private static Dataset<Row> keys(SparkSession spark, int exponent) {
    return spark.range(1L << exponent).selectExpr("xxhash64(id) as key");
  }

  private static Row withUpsweep(Dataset<Row> table) {
    try (DistributedArray keys = DistributedArray.of(table, "key");
        DistributedArray sorted = keys.sort();
        DistributedArray sums = sorted.inclusiveScan(Op.SUM)) {
      return digest(sums.toDataset("total"));
    }
  }

  private static Row withSql(Dataset<Row> table) {
    return digest(
        table.selectExpr("sum(key) over (order by key rows unbounded preceding) as total"));
  }

  /** Reads every running sum. One key out of place would change it. */
  private static Row digest(Dataset<Row> sums) {
    return sums.selectExpr("count(*)", "sum(xxhash64(total))").head();
  }

  private static double compare(Dataset<Row> table) {
    Timed upsweep = time(() -> withUpsweep(table));
    Timed sql = time(() -> withSql(table));
    if (!upsweep.digest().equals(sql.digest())) {
      throw new AssertionError("Upsweep gave " + upsweep.digest() + ", not " + sql.digest());
    }
    System.out.printf(
        "%,d longs: Upsweep %.1f s, Spark SQL %.1f s%n",
        sql.digest().getLong(0), upsweep.seconds(), sql.seconds());
    return sql.seconds() / upsweep.seconds();
  }

  private static Timed time(Supplier<Row> job) {
    long start = System.nanoTime();
    return new Timed(job.get(), (System.nanoTime() - start) / 1e9);
  }
}

import io.upsweep.Device;
import io.upsweep.LongArray;
import io.upsweep.Op;
import io.upsweep.Scan;
import io.upsweep.ScanPlan;
import io.upsweep.Type;
import java.util.SplittableRandom;

/** Plans a scan once, and uses it to turn batches of record sizes into file offsets. */
public class RunningTotal {
  private static final int RECORDS = 1_000_000;
  private static final int BATCHES = 3;

  public static void main(String[] args) {
    try (Device device = Device.best()) {
      System.out.println("Scan on " + device.name());
      ScanPlan scan = device.plan(Scan.of(Type.LONG, Op.SUM).exclusive(), RECORDS);
      LongArray data = device.longs(RECORDS);
      long[] offsets = new long[RECORDS];

      for (int batch = 0; batch < BATCHES; batch++) {
        long[] sizes = new SplittableRandom(batch).longs(RECORDS, 1, 10_000).toArray();
        data.copyFrom(sizes);
        scan.run(data, data);
        data.copyTo(offsets);

        check(sizes, offsets);
        System.out.printf(
            "  batch %d: the last record starts at byte %,d%n", batch, offsets[RECORDS - 1]);
      }
    }
    System.out.println("  every offset matches a plain loop");
  }

  private static void check(long[] sizes, long[] offsets) {
    long expected = 0;
    for (int i = 0; i < sizes.length; i++) {
      if (offsets[i] != expected) {
        throw new AssertionError("offset " + i + " is " + offsets[i] + ", not " + expected);
      }
      expected += sizes[i];
    }
  }
}

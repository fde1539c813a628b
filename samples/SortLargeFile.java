import io.upsweep.Device;
import io.upsweep.HostArray;
import io.upsweep.LongArray;
import io.upsweep.MappedArray;
import io.upsweep.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/** Sorts a file of longs in place, with a memory budget of a quarter of its size. */
public class SortLargeFile {
  private static final int BATCH = 1 << 20;
  private static final int BATCHES = 16;

  public static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory("upsweep");
    Path path = folder.resolve("keys.bin");
    try (Device device = Device.best();
        MappedArray file = MappedArray.create(path, Type.LONG, (long) BATCHES * BATCH)) {
      long sum = fill(device, file);

      device.setMemoryBudget(file.length() * Long.BYTES / 4);
      System.out.printf("Sorting %,d longs on %s%n", file.length(), device.name());
      device
          .streaming()
          .onProgress(done -> System.out.printf("\r  %3.0f%%", 100 * done))
          .sort(file);
      System.out.printf(", in at most %,d bytes%n", device.memoryUse().peak());

      check(device, file, sum);
      System.out.println("  the file is in order, and its sum is unchanged");
    } finally {
      Files.deleteIfExists(path);
      Files.delete(folder);
    }
  }

  private static long fill(Device device, HostArray file) {
    long sum = 0;
    for (long from = 0; from < file.length(); from += BATCH) {
      long[] batch = new SplittableRandom(from).longs(BATCH).toArray();
      for (long key : batch) {
        sum += key;
      }
      try (LongArray keys = device.copyOf(batch)) {
        keys.copyTo(file.slice(from, from + BATCH));
      }
    }
    return sum;
  }

  private static void check(Device device, HostArray file, long sum) {
    LongArray batch = device.longs(BATCH);
    long previous = Long.MIN_VALUE;
    for (long from = 0; from < file.length(); from += BATCH) {
      batch.copyFrom(file.slice(from, from + BATCH));
      for (long key : batch.toArray()) {
        if (key < previous) {
          throw new AssertionError(key + " comes after " + previous);
        }
        previous = key;
        sum -= key;
      }
    }
    if (sum != 0) {
      throw new AssertionError("the keys have changed");
    }
  }
}

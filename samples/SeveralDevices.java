import io.upsweep.Device;
import io.upsweep.DeviceGroup;
import io.upsweep.HostArray;
import io.upsweep.Op;
import io.upsweep.PartitionedArray;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Sorts an array that the best device and the CPU share, and takes its running sum. */
public class SeveralDevices {
  public static void main(String[] args) {
    long[] data = new SplittableRandom(1).longs(2_000_000, 0, 1_000_000).toArray();
    long[] expected = Arrays.stream(data).sorted().toArray();
    Arrays.parallelPrefix(expected, Long::sum);

    try (Device best = Device.best();
        Device cpu = Device.cpu();
        DeviceGroup group = DeviceGroup.of(best, cpu)) {
      PartitionedArray x = group.partition(HostArray.of(data));
      for (int member = 0; member < group.members().size(); member++) {
        System.out.printf("%,d longs on %s%n", x.share(member).length(), x.share(member).device());
      }
      group.sort(x);
      group.inclusiveScan(x, Op.SUM);
      x.copyTo(HostArray.of(data));
    }

    if (!Arrays.equals(data, expected)) {
      throw new AssertionError("element " + Arrays.mismatch(data, expected) + " is wrong");
    }
    System.out.println("  every running sum matches the JDK's");
  }
}

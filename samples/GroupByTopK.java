import io.upsweep.Device;
import io.upsweep.FloatArray;
import io.upsweep.IntArray;
import io.upsweep.Op;
import io.upsweep.Scope;
import io.upsweep.TopK;
import io.upsweep.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Groups sales by shop, and finds each shop's number of sales and its three largest. */
public class GroupByTopK {
  private static final int K = 3;

  /**
   * Sorts the rows by key. For each distinct key, in ascending order, it writes the key, its number
   * of rows and its K largest values, padded with NaN. Returns the number of keys.
   */
  public static long group(
      IntArray keys, FloatArray values, IntArray groupKeys, IntArray sizes, FloatArray largest) {
    Device device = keys.device();
    try (Scope scope = device.scope()) {
      device.sort(keys, values);
      long groups = device.runLengthEncode(keys, groupKeys, sizes);
      IntArray offsets = device.ints(groups + 1);
      device.inclusiveScan(sizes.slice(0, groups), offsets.slice(1, groups + 1), Op.SUM);

      FloatArray top = largest.slice(0, groups * K);
      IntArray rows = device.ints(groups * K);
      top.assign(Float.NaN);
      device.cached(TopK.of(Type.FLOAT, K)).runByOffsets(values, offsets, top, rows);
      return groups;
    }
  }

  public static void main(String[] args) {
    int shopCount = 100_000;
    SplittableRandom random = new SplittableRandom(1);
    int[] shops = new int[1_000_000];
    float[] prices = new float[shops.length];
    Map<Integer, List<Float>> expected = new TreeMap<>();
    for (int i = 0; i < shops.length; i++) {
      shops[i] = random.nextInt(1 + random.nextInt(shopCount));
      prices[i] = random.nextFloat(100);
      expected.computeIfAbsent(shops[i], shop -> new ArrayList<>()).add(prices[i]);
    }

    try (Device device = Device.best()) {
      IntArray keys = device.ints(shopCount);
      IntArray sizes = device.ints(shopCount);
      FloatArray largest = device.floats((long) shopCount * K);
      long groups = group(device.copyOf(shops), device.copyOf(prices), keys, sizes, largest);
      System.out.printf("%,d sales of %,d shops on %s%n", shops.length, groups, device);
      check(expected, keys.slice(0, groups).toArray(), sizes.toArray(), largest.toArray());
      System.out.println("  every group matches plain Java's");
    }
  }

  private static void check(
      Map<Integer, List<Float>> expected, int[] keys, int[] sizes, float[] largest) {
    int group = 0;
    for (var entry : expected.entrySet()) {
      List<Float> values = entry.getValue();
      values.sort(Comparator.reverseOrder());
      boolean same = keys.length == expected.size() && keys[group] == entry.getKey();
      for (int rank = 0; rank < K; rank++) {
        Float value = rank < values.size() ? values.get(rank) : Float.NaN;
        same &= sizes[group] == values.size() && value.equals(largest[group * K + rank]);
      }
      if (!same) {
        throw new AssertionError("shop " + entry.getKey() + " differs from plain Java's");
      }
      group++;
    }
  }
}

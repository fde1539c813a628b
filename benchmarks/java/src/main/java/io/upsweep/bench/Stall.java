package io.upsweep.bench;

import io.upsweep.Op;
import io.upsweep.Upsweep;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A program in which one thread allocates without pause, while others sort. */
final class Stall {
  /**
   * Room for 1 GiB of keys, and little more, so that collections are many and cannot be put off.
   */
  static final List<String> JVM_OPTIONS =
      List.of("-XX:+UseG1GC", "-Xms1500m", "-Xmx1500m", "-XX:+AlwaysPreTouch");

  private static final int MIN_COLLECTIONS = 10;

  private Stall() {}

  /** Takes the number of sorters and their length, and prints microseconds and collections. */
  public static void main(String[] args) throws InterruptedException, ExecutionException {
    int sorters = Integer.parseInt(args[0]);
    int length = Integer.parseInt(args[1]);
    HeapCases.awaitGpu();
    List<int[]> arrays =
        Stream.generate(() -> Element.INT.generate(Input.UNIFORM, length)).limit(sorters).toList();
    long collections = collections();
    List<FutureTask<Object>> sorts = new ArrayList<>();
    for (int[] keys : arrays) {
      // The scan scrambles the keys again. Sorts go on until they have met several collections.
      Runnable sort =
          () -> {
            do {
              Upsweep.inclusiveScan(keys, Op.SUM);
              Upsweep.sort(keys);
            } while (collections() < collections + MIN_COLLECTIONS);
          };
      sorts.add(new FutureTask<>(sort, null));
    }
    sorts.forEach(sort -> new Thread(sort).start());
    long longest = 0;
    Object[] recent = new Object[64];
    for (long i = 0, last = System.nanoTime(); !sorts.stream().allMatch(Future::isDone); i++) {
      recent[(int) (i % recent.length)] = new byte[64 << 10];
      long now = System.nanoTime();
      longest = Math.max(longest, now - last);
      last = now;
    }
    for (int i = 0; i < sorters; i++) {
      sorts.get(i).get();
      int[] keys = arrays.get(i);
      ServiceCases.require(
          IntStream.range(1, length).parallel().allMatch(k -> keys[k - 1] <= keys[k]));
    }
    System.out.println(longest / 1000 + " " + (collections() - collections));
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}

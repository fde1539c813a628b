package io.upsweep.spark;

import io.upsweep.DeviceArray;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.apache.spark.HashPartitioner;
import scala.Tuple2;

/** Sorts each chunk, cuts it at keys that a sample chose, and shuffles the parts into buckets. */
final class SampleSort {
  private static final int BUCKET_LENGTH = 1 << 23;

  /** Buckets then differ from their mean length by about a tenth. */
  private static final int SAMPLES_PER_BUCKET = 128;

  /**
   * Where a bucket ends: after the lesser keys, and after {@code shareOfTies} of those equal to it.
   * So a very frequent key is spread over as many buckets as it needs.
   */
  private record Splitter(long rank, double shareOfTies) implements Serializable {}

  private SampleSort() {}

  static Chunks sort(Chunks input, Kind kind) {
    long wanted = Math.max(input.defaultParallelism(), input.length() / BUCKET_LENGTH);
    int buckets = (int) Math.max(1, Math.min(wanted, input.length()));
    Splitter[] splitters = splitters(sample(input, kind, buckets), buckets);
    return Chunks.of(
        input
            .map((ordinal, chunk) -> cut(sorted(chunk, kind), kind, splitters))
            .flatMapToPair(List::iterator)
            .partitionBy(new HashPartitioner(buckets))
            .values()
            .mapPartitions(parts -> join(parts, kind)));
  }

  private static long[] sample(Chunks input, Kind kind, int buckets) {
    double rate = (double) buckets * SAMPLES_PER_BUCKET / input.length();
    return input
        .map(
            (ordinal, chunk) -> {
              int length = Array.getLength(chunk);
              return new SplittableRandom(ordinal)
                  .ints((long) Math.ceil(rate * length), 0, length)
                  .mapToLong(index -> kind.rank(chunk, index))
                  .toArray();
            })
        .collect()
        .stream()
        .flatMapToLong(Arrays::stream)
        .sorted()
        .toArray();
  }

  private static Splitter[] splitters(long[] sample, int buckets) {
    Splitter[] splitters = new Splitter[buckets - 1];
    for (int bucket = 1; bucket < buckets; bucket++) {
      int at = (int) ((long) bucket * sample.length / buckets);
      int first = firstFailing(sample.length, i -> sample[i] < sample[at]);
      int end = firstFailing(sample.length, i -> sample[i] <= sample[at]);
      splitters[bucket - 1] = new Splitter(sample[at], (double) (at - first) / (end - first));
    }
    return splitters;
  }

  private static List<Tuple2<Integer, Object>> cut(Object run, Kind kind, Splitter[] splitters) {
    List<Tuple2<Integer, Object>> parts = new ArrayList<>();
    int from = 0;
    for (int bucket = 0; bucket <= splitters.length; bucket++) {
      int to = bucket < splitters.length ? end(run, kind, splitters[bucket]) : Array.getLength(run);
      if (to > from) {
        parts.add(new Tuple2<>(bucket, kind.copyOfRange(run, from, to)));
      }
      from = to;
    }
    return parts;
  }

  private static int end(Object run, Kind kind, Splitter splitter) {
    int firstTie = firstFailing(Array.getLength(run), i -> kind.rank(run, i) < splitter.rank());
    int endOfTies = firstFailing(Array.getLength(run), i -> kind.rank(run, i) <= splitter.rank());
    return firstTie + (int) Math.round((endOfTies - firstTie) * splitter.shareOfTies());
  }

  private static Iterator<Object> join(Iterator<Object> parts, Kind kind) {
    List<Object> all = new ArrayList<>();
    parts.forEachRemaining(all::add);
    return (all.isEmpty() ? all : List.of(sorted(kind.concatenate(all), kind))).iterator();
  }

  /** Returns a copy: the chunk may be the one in Spark's cache. */
  private static Object sorted(Object chunk, Kind kind) {
    return Tasks.onDevice(
        device -> {
          DeviceArray keys = kind.upload(device, chunk);
          device.sort(keys);
          return Kind.download(keys);
        });
  }

  /** Returns the first index below {@code end} that fails; those that pass come first. */
  static int firstFailing(int end, IntPredicate test) {
    int low = 0;
    int high = end;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}

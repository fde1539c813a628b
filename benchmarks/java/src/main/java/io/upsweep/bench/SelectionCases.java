package io.upsweep.bench;

import io.upsweep.Upsweep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** {@code Upsweep.topK} and {@code argsort} beside plain Java that packs a key with its index. */
final class SelectionCases {
  private SelectionCases() {}

  static List<Case> all() {
    List<Case> cases = new ArrayList<>();
    addTopK(cases, 10, Input.UNIFORM, 5, 8, 10, 11, 14, 17, 24);
    addTopK(cases, 1000, Input.UNIFORM, 11, 17, 24);
    addTopK(cases, 10, Input.SORTED, 5, 8, 20);
    addTopK(cases, 10, Input.REVERSED, 7);
    addTopK(cases, 10, Input.FOUR_VALUES, 7);
    add(
        cases,
        "argsort",
        Input.UNIFORM,
        Upsweep::argsort,
        "sort of longs",
        SelectionCases::argsort,
        5,
        10,
        15,
        22);
    return cases;
  }

  private static void addTopK(List<Case> cases, int k, Input input, int... exponents) {
    add(
        cases,
        "top " + k + " of",
        input,
        keys -> Upsweep.topK(keys, k),
        "heap",
        keys -> topK(keys, k),
        exponents);
  }

  private static void add(
      List<Case> cases,
      String verb,
      Input input,
      Function<int[], int[]> ours,
      String peerName,
      Function<int[], int[]> peer,
      int... exponents) {
    Case.Setup setup =
        (length, judge) -> {
          int[] keys = Element.INT.generate(input, length);
          int[][] results = new int[2][];
          judge.accept(
              new Contest(
                  new Contender("Upsweep", () -> results[0] = ours.apply(keys)),
                  List.of(
                      new Contender(Contender.jdk(peerName), () -> results[1] = peer.apply(keys))),
                  () -> Arrays.equals(results[0], results[1])));
        };
    for (int exponent : exponents) {
      cases.add(new Case("floor", "cpu " + verb + " int " + input.label(), 1 << exponent, setup));
    }
  }

  private static int[] argsort(int[] keys) {
    long[] packed = new long[keys.length];
    Arrays.setAll(packed, i -> (long) keys[i] << 32 | i);
    Arrays.parallelSort(packed);
    int[] indices = new int[keys.length];
    Arrays.setAll(indices, i -> (int) packed[i]);
    return indices;
  }

  /** The heap's root is the worst of the best so far. Complemented indices break ties. */
  private static int[] topK(int[] keys, int k) {
    long[] heap = new long[k];
    for (int i = k - 1; i >= 0; i--) {
      siftDown(heap, k, i, pack(keys, i));
    }
    int floor = (int) (heap[0] >> 32);
    for (int i = k; i < keys.length; i++) {
      if (keys[i] > floor) {
        siftDown(heap, k, 0, pack(keys, i));
        floor = (int) (heap[0] >> 32);
      }
    }
    int[] indices = new int[k];
    for (int size = k - 1; size >= 0; size--) {
      indices[size] = ~(int) heap[0];
      siftDown(heap, size, 0, heap[size]);
    }
    return indices;
  }

  private static long pack(int[] keys, int i) {
    return (long) keys[i] << 32 | Integer.toUnsignedLong(~i);
  }

  private static void siftDown(long[] heap, int size, int from, long entry) {
    int place = from;
    for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && heap[child + 1] < heap[child]) {
        child++;
      }
      if (entry <= heap[child]) {
        break;
      }
      heap[place] = heap[child];
      place = child;
    }
    heap[place] = entry;
  }
}

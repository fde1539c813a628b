package io.upsweep.bench;

import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A program that knows nothing of Upsweep, and obeys one letter at a time from its input. */
final class AgentProgram {
  static final char RESET = 'r';
  static final char RUN = 'x';
  static final char CHECKSUM = 'c';

  /** What a run does to the whole array. */
  enum Work {
    SORT("Arrays.sort"),
    PARALLEL_SORT("parallelSort"),
    PREFIX("parallelPrefix"),
    SMALL_SORTS("sorts of 16"),
    CHEAP_LOOPS("cheap loops of 2^16"),
    HEAVY_LOOP("heavy loop");

    final String label;

    Work(String label) {
      this.label = label;
    }
  }

  private AgentProgram() {}

  /** Takes the work's name and the length, and answers each letter with an int. */
  public static void main(String[] args) throws IOException {
    Work work = Work.valueOf(args[0]);
    int[] input = new SplittableRandom(1).ints(Integer.parseInt(args[1])).toArray();
    int[] data = input.clone();
    DataOutputStream answers = new DataOutputStream(System.out);
    for (int letter = System.in.read(); letter >= 0; letter = System.in.read()) {
      if (letter == RESET) {
        System.arraycopy(input, 0, data, 0, data.length);
      } else if (letter == RUN) {
        run(work, data);
      }
      answers.writeInt(letter == CHECKSUM ? Arrays.hashCode(data) : 0);
      answers.flush();
    }
  }

  private static void run(Work work, int[] data) {
    switch (work) {
      case SORT -> Arrays.sort(data);
      case PARALLEL_SORT -> Arrays.parallelSort(data);
      case PREFIX -> Arrays.parallelPrefix(data, Integer::sum);
      case SMALL_SORTS -> {
        for (int from = 0; from < data.length; from += 16) {
          Arrays.sort(data, from, from + 16);
        }
      }
      case CHEAP_LOOPS -> {
        int length = Math.min(data.length, 1 << 16);
        for (int from = 0; from < data.length; from += length) {
          IntStream.range(from, from + length).parallel().forEach(i -> data[i] += i);
        }
      }
      default -> Arrays.parallelSetAll(data, i -> scramble(data[i]));
    }
  }

  private static int scramble(int seed) {
    int bits = seed;
    for (int round = 0; round < 256; round++) {
      bits = (bits ^ bits >>> 15) * 0x2c1b3c6d + round;
    }
    return bits;
  }
}

package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.assertSameBits;
import static io.upsweep.Fixtures.copy;
import static io.upsweep.Fixtures.inParallel;
import static io.upsweep.Fixtures.numbers;
import static io.upsweep.Fixtures.randomBits;
import static io.upsweep.Fixtures.scannable;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.internal.Natives;
import io.upsweep.internal.Preference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** The one-liners, by whichever way the device setting and the length pick. */
class UpsweepTest {
  private static final List<Class<?>> KEYS =
      List.of(
          byte.class, short.class, char.class, int.class, long.class, float.class, double.class);

  /** Until then, small calls would all take plain Java. */
  @BeforeAll
  static void loadTheNatives() {
    Natives.require();
  }

  @Test
  void sortsEveryTypeAroundEveryThreshold() throws Exception {
    for (Class<?> element : KEYS) {
      Work work = Work.sorting(HeapArrays.typeOf(Array.newInstance(element, 0)));
      for (int length : lengthsAround(work)) {
        Object keys = randomBits(element, length);
        Object expected =
            Oracle.permuted(keys, Oracle.order(length, 0, length, Oracle.ascending(keys)));
        call("sort", keys);
        assertSameBits(expected, keys, element + " " + length);

        keys = randomBits(element, length + 5);
        expected =
            Oracle.permuted(keys, Oracle.order(length + 5, 3, length + 3, Oracle.ascending(keys)));
        call("sort", keys, 3, length + 3);
        assertSameBits(expected, keys, element + " range " + length);
      }
    }
  }

  @Test
  void sortsWhatOnlyLooksOrdered() throws Exception {
    for (Class<?> element : List.of(short.class, int.class, long.class, double.class)) {
      for (int first : new int[] {0, 400, 798}) {
        Object keys = numbers(element, 800, i -> i == first ? i + 1 : i == first + 1 ? first : i);
        assertTrue(KeyProbes.lookEasy(keys, 0, 800));
        call("sort", keys);
        assertSameBits(numbers(element, 800, i -> i), keys, element + " " + first);
      }
    }
  }

  @Test
  void sortsRepeatingKeysAroundEveryThreshold() throws Exception {
    for (Class<?> element : KEYS) {
      for (int length : new int[] {639, 640, 800}) {
        for (int period : new int[] {2, 97}) {
          Object keys = numbers(element, length, i -> i % period == 1 ? 5 - i % 7 : 3);
          Object expected =
              Oracle.permuted(keys, Oracle.order(length, 0, length, Oracle.ascending(keys)));
          call("sort", keys);
          assertSameBits(expected, keys, element + " " + length + " " + period);
        }
      }
    }
  }

  @Test
  void tellsFewValuesFromManyWithinTheRange() {
    int[] keys = new SplittableRandom(1).ints(3000).toArray();
    Arrays.setAll(keys, i -> i >= 1000 && i < 2000 ? keys[i] & 3 : keys[i]);
    assertTrue(KeyProbes.lookEasy(keys, 1000, 2000));
    assertFalse(KeyProbes.lookEasy(keys, 0, 1000));
    assertFalse(KeyProbes.lookEasy(keys, 2000, 3000));
  }

  @Test
  void namesANullArray() {
    assertFails(NullPointerException.class, "keys", () -> Upsweep.sort((int[]) null, new int[1]));
    assertFails(NullPointerException.class, "keys", () -> Upsweep.sort((int[]) null, 0, 1));
    assertFails(
        NullPointerException.class,
        "data",
        () -> Upsweep.inclusiveScan((int[]) null, 0, 1, Op.SUM));
  }

  @Test
  void movesValuesOfEveryTypeStably() throws Exception {
    for (Class<?> element : KEYS) {
      Work work = Work.sortingPairs(HeapArrays.typeOf(Array.newInstance(element, 0)));
      for (int length : lengthsAround(work)) {
        Object keys = randomBits(element, length + 5);
        int[] order = Oracle.order(length + 5, 3, length + 3, Oracle.ascending(keys));
        for (Class<?> valueElement : KEYS) {
          Object values = numbers(valueElement, length + 5, i -> i);
          Object expected = Oracle.permuted(values, order);
          Object sorted = copy(keys);
          call("sort", sorted, values, 3, length + 3);
          assertSameBits(Oracle.permuted(keys, order), sorted, element + " " + length);
          assertSameBits(expected, values, element + " " + valueElement + " " + length);
        }
      }
    }
  }

  @Test
  void movesObjectsAndBooleans() throws Exception {
    for (Class<?> element : KEYS) {
      for (int length : new int[] {10, 100}) {
        String[] names = IntStream.range(0, length).mapToObj(i -> "#" + i).toArray(String[]::new);
        call("sort", numbers(element, length, i -> length - i), names);
        assertArrayEquals(
            IntStream.range(0, length).mapToObj(i -> "#" + (length - 1 - i)).toArray(), names);
      }
    }
    boolean[] flags = {true, false, false};
    Upsweep.sort(new int[] {3, 2, 1}, flags);
    assertArrayEquals(new boolean[] {false, false, true}, flags);
  }

  @Test
  void scansEveryTypeAroundEveryThreshold() throws Exception {
    for (Type type : Type.values()) {
      for (Op op : Op.values()) {
        for (int length : lengthsAround(Work.scanning(type, op))) {
          checkScan(type, op, length, false);
          checkScan(type, op, length, true);
        }
      }
    }
  }

  @Test
  void floatSumsHaveBitsThatDependOnTheLengthAlone() {
    SplittableRandom random = new SplittableRandom(1);
    try (Device cpu = Device.cpu()) {
      for (int length : lengthsAround(Work.FLOAT_SUM_OR_PRODUCT)) {
        double[] data = random.doubles(length, -1, 1).toArray();
        DoubleArray onDevice = cpu.copyOf(data);
        cpu.inclusiveScan(onDevice, Op.SUM);
        Object expected =
            length < Work.FLOAT_SUM_OR_PRODUCT.nativeFrom
                ? Oracle.scanned(data, Op.SUM, false, false)
                : onDevice;
        DoubleBuffer direct =
            ByteBuffer.allocateDirect(8 * length).order(ByteOrder.nativeOrder()).asDoubleBuffer();
        Upsweep.inclusiveScan(HostArray.of(direct.put(0, data)), Op.SUM);
        Upsweep.inclusiveScan(data, Op.SUM);
        assertSameBits(expected, data, length);
        assertEquals(DoubleBuffer.wrap(data), direct);
      }
    }
  }

  @Test
  void sortsRunsAroundTheLimitOfTheShortSort() throws Exception {
    for (Class<?> element : KEYS) {
      for (int length :
          new int[] {
            127, 128, 639, 640, 768, 1799, 1800, 2049, 4096, 4097, 8193, 15_360, 15_361, 30_721,
            65_537
          }) {
        for (int period : new int[] {length, length / 3, 7}) {
          for (int sign : new int[] {1, -1}) {
            Object keys = numbers(element, length, i -> sign * (i % period / 2));
            int[] order = Oracle.order(length, 0, length, Oracle.ascending(keys));
            Object expected = Oracle.permuted(keys, order);
            call("sort", keys);
            assertSameBits(expected, keys, element + " " + length + " " + sign * period);
          }
        }
      }
    }
  }

  @Test
  void throwsWhatArraysSortThrows() {
    int[] keys = {3, 2, 1};
    for (int[] range : new int[][] {{2, 1}, {-1, 2}, {0, 4}, {5, 4}, {-2, -1}, {4, 4}}) {
      Exception expected =
          assertThrows(RuntimeException.class, () -> Arrays.sort(keys, range[0], range[1]));
      assertFails(
          expected.getClass(), expected.getMessage(), () -> Upsweep.sort(keys, range[0], range[1]));
      assertThrows(
          expected.getClass(), () -> Upsweep.exclusiveScan(keys, range[0], range[1], Op.SUM));
    }
    assertThrows(NullPointerException.class, () -> Upsweep.sort((int[]) null));
    assertThrows(NullPointerException.class, () -> Upsweep.sort((int[]) null, 0, 0));
    assertFails(NullPointerException.class, "values", () -> Upsweep.sort(keys, null));
    assertFails(NullPointerException.class, "op", () -> Upsweep.inclusiveScan(keys, null));
    assertFails(
        IllegalArgumentException.class, "values: has 4", () -> Upsweep.sort(keys, new int[4]));
    assertFails(
        IllegalArgumentException.class, "not an array", () -> Upsweep.sort(keys, List.of(1, 2, 3)));
    assertFails(IllegalArgumentException.class, "overlaps", () -> Upsweep.sort(keys, keys));
    assertThrows(ArrayIndexOutOfBoundsException.class, () -> Upsweep.sort(keys, new int[2], 0, 3));
    assertArrayEquals(new int[] {3, 2, 1}, keys);
  }

  @Test
  void manyThreadsGetRightResults() throws Exception {
    inParallel(200, UpsweepTest::sortAndScan);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void manyVirtualThreadsGetRightResults() throws Exception {
    Object threads = Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    inParallel((ExecutorService) threads, 200, UpsweepTest::sortAndScan);
  }

  @Test
  void theSettingCudaSendsEvenTinySortsToTheGpu() {
    Dispatcher dispatcher = Dispatcher.shared();
    boolean forced = Preference.get() == Preference.CUDA;
    long onCpu = dispatcher.cpu.calls();
    long onGpu = forced ? dispatcher.gpu.require().calls() : 0;
    Upsweep.sort(new int[] {2, 1});
    assertEquals(onCpu, dispatcher.cpu.calls());
    if (forced) {
      assertEquals(onGpu + 1, dispatcher.gpu.require().calls());
      dispatcher
          .gpu
          .require()
          .run(used -> assertTrue(used.isGpu() && used.counters().launches() > 0));
    }
  }

  @Test
  @Tag("large")
  void sortsAndScansPastEveryTile() {
    int length = (1 << 26) + 1;
    int[] data = new int[length];
    Arrays.setAll(data, i -> (int) (i * 41_475_557L % length));
    Upsweep.sort(data);
    assertTrue(IntStream.range(0, length).allMatch(i -> data[i] == i));

    Arrays.fill(data, 1);
    Upsweep.exclusiveScan(data, Op.SUM);
    assertTrue(IntStream.range(0, length).allMatch(i -> data[i] == i));
  }

  private static void sortAndScan(int thread) {
    for (int length : new int[] {1 + 197 * thread, 2000 - thread}) {
      long[] keys = new SplittableRandom(length).longs(length).toArray();
      long[] expected = keys.clone();
      Arrays.sort(expected);
      Arrays.parallelPrefix(expected, Long::sum);
      Upsweep.sort(keys);
      Upsweep.inclusiveScan(keys, Op.SUM);
      assertArrayEquals(expected, keys);
    }
  }

  private static void checkScan(Type type, Op op, int length, boolean exclusive) throws Exception {
    String name = exclusive ? "exclusiveScan" : "inclusiveScan";
    String context = name + " " + type + " " + op + " " + length;
    Object data = scannable(type, op, length);
    Object expected = Oracle.scanned(data, op, exclusive, false);
    call(name, data, op);
    assertSameBits(expected, data, context);

    data = scannable(type, op, length + 5);
    expected = copy(data);
    Oracle.scan(expected, 3, length + 3, op, exclusive, false);
    call(name, data, 3, length + 3, op);
    assertSameBits(expected, data, context);
  }

  private static int[] lengthsAround(Work work) {
    return IntStream.of(0, 1, 2, 10, work.nativeFrom - 1, work.nativeFrom, 9001, 16_384, 16_385)
        .distinct()
        .toArray();
  }

  /** Calls the overload for the class of the first argument. */
  private static void call(String name, Object... arguments) throws Exception {
    Class<?>[] types = new Class<?>[arguments.length];
    Arrays.setAll(
        types,
        i ->
            arguments[i] instanceof Integer
                ? int.class
                : arguments[i] instanceof Op ? Op.class : Object.class);
    types[0] = arguments[0].getClass();
    Upsweep.class.getMethod(name, types).invoke(null, arguments);
  }
}

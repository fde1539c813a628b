package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.assertSameBits;
import static io.upsweep.Fixtures.copy;
import static io.upsweep.Fixtures.numbers;
import static io.upsweep.Fixtures.poisoned;
import static io.upsweep.Fixtures.randomBits;
import static io.upsweep.Fixtures.upload;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.upsweep.internal.Natives;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Argsort and top-k. */
class SelectionTest {
  private static final List<Class<?>> ELEMENTS =
      List.of(
          byte.class, short.class, char.class, int.class, long.class, float.class, double.class);

  @OnEveryDevice
  void argsortsEveryTypeBothWays(Device device) {
    for (Type type : Type.values()) {
      ArgsortPlan descending = device.plan(Argsort.of(type).descending().longIndices(), 33);
      for (int length : new int[] {0, 1, 33, 9001}) {
        Object keys = randomBits(type.primitive, length);
        DeviceArray input = upload(device, keys);
        DeviceArray ints = poisoned(device, Type.INT, length);
        DeviceArray longs = poisoned(device, Type.LONG, length);
        device.argsort(input, ints);
        descending.run(input, longs);
        assertSameBits(order(keys, Oracle.ascending(keys)), ints, type);
        assertSameBits(largestFirst(keys), longs, descending);
        assertSameBits(keys, input, type);
      }
    }
  }

  @OnEveryDevice
  void selectsFromEachSegment(Device device) {
    IntArray keys = device.copyOf(new int[] {5, 7, 7, 1, 4});
    IntArray top = device.copyOf(new int[] {-9, -9, -9, -9});
    IntArray indices = device.ints(4);
    IntArray offsets = device.copyOf(new int[] {0, 4, 5});
    device.cached(TopK.of(Type.INT, 2)).runByOffsets(keys, offsets, top, indices);
    assertArrayEquals(new int[] {7, 7, 4, -9}, top.toArray());
    assertArrayEquals(new int[] {1, 2, 4, -1}, indices.toArray());
  }

  @OnEveryDevice
  void selectsEveryTypeBothWays(Device device) {
    for (Type type : Type.values()) {
      Object keys = randomBits(type.primitive, 9001);
      DeviceArray input = upload(device, keys);
      int[] largest = largestFirst(keys);
      int[] smallest = order(keys, Oracle.ascending(keys));
      for (int k : new int[] {0, 1, 100, 9001}) {
        DeviceArray topKeys = poisoned(device, type, k);
        DeviceArray longs = poisoned(device, Type.LONG, k);
        device.topK(input, topKeys, longs);
        assertSameBits(Arrays.copyOf(largest, k), longs, type);
        assertSameBits(Oracle.permuted(keys, Arrays.copyOf(largest, k)), topKeys, type);

        DeviceArray ints = poisoned(device, Type.INT, k);
        TopKPlan plan = device.plan(TopK.of(type, k).smallest(), 100);
        plan.run(input, topKeys, ints);
        assertSameBits(Arrays.copyOf(smallest, k), ints, plan);
      }
    }
  }

  @OnEveryDevice
  void comparesUnsigned(Device device) {
    IntArray keys = device.copyOf(new int[] {1, -1, 0});
    IntArray indices = device.ints(3);
    device.cached(Argsort.of(Type.INT).unsigned()).run(keys, indices);
    assertArrayEquals(new int[] {2, 0, 1}, indices.toArray());
    device.cached(TopK.of(Type.INT, 3).unsigned()).run(keys, device.ints(3), indices);
    assertArrayEquals(new int[] {1, 0, 2}, indices.toArray());
  }

  @OnEveryDevice
  void misuseNamesTheArgument(Device device) {
    Class<IllegalArgumentException> illegal = IllegalArgumentException.class;
    IntArray keys = device.ints(3);
    assertFails(illegal, "k: -1 is negative", () -> TopK.of(Type.INT, -1));
    assertFails(illegal, "only 3 keys", () -> device.topK(keys, device.ints(4), device.ints(4)));
    assertFails(illegal, "indices: has 1", () -> device.topK(keys, device.ints(2), device.ints(1)));
    assertFails(illegal, "indices: holds", () -> device.argsort(keys, device.floats(3)));
    assertFails(illegal, "indices: overlaps keys", () -> device.argsort(keys, keys));
    assertFails(NullPointerException.class, "indices", () -> device.argsort(keys, null));
    assertFails(illegal, "k: -1 is negative", () -> Upsweep.topK(new int[3], -1));
    assertFails(illegal, "k: is 4, but there are only 3 keys", () -> Upsweep.topK(new int[3], 4));
  }

  @Test
  void configurationsDifferByK() {
    assertNotEquals(TopK.of(Type.INT, 1), TopK.of(Type.INT, 1 + (1L << 62)));
  }

  @Test
  void oneLinersTakeEveryTypeAtEveryLength() throws ReflectiveOperationException {
    int argsortEdge = Work.ARGSORT.nativeFrom;
    for (Class<?> element : ELEMENTS) {
      Method argsort = Upsweep.class.getMethod("argsort", element.arrayType());
      Method topK = Upsweep.class.getMethod("topK", element.arrayType(), int.class);
      for (int length : new int[] {0, 1, argsortEdge - 1, argsortEdge, 1000, 70_001}) {
        Object keys = randomBits(element, length);
        Object before = copy(keys);
        assertSameBits(order(keys, Oracle.ascending(keys)), argsort.invoke(null, keys), element);
        int[] largest = largestFirst(keys);
        for (int k : new int[] {0, Math.min(length, 10), length / 2, length}) {
          assertSameBits(Arrays.copyOf(largest, k), topK.invoke(null, keys, k), element);
        }
        assertSameBits(before, keys, element);
      }
    }
  }

  @Test
  void selectsAroundTheLimitsOfTheShortSelection() throws ReflectiveOperationException {
    Natives.require();
    for (Class<?> element : ELEMENTS) {
      Method topK = Upsweep.class.getMethod("topK", element.arrayType(), int.class);
      for (int length : new int[] {20, 199, 257, 513, 1199, 1200, 16_384, 16_385}) {
        for (Object keys :
            List.of(
                randomBits(element, length),
                numbers(element, length, i -> 7),
                numbers(element, length, i -> i / 3),
                numbers(element, length, i -> -i),
                numbers(element, length, i -> i * i * 7 % 11),
                numbers(element, length, i -> i == 0 ? 5 : 0),
                // These look easy to plain Java, which must give up near the end.
                numbers(element, length, i -> Math.max(0, i - length * 4 / 5)),
                numbers(element, length, i -> i == length - 1 ? 9 : -i % 3),
                // The best keys share a few columns, which leaves too many candidates.
                numbers(element, length, i -> i % 8 == 0 ? i / 8 : -1))) {
          int[] largest = largestFirst(keys);
          for (int k : IntStream.of(1, 10, 20, 33, 256, 257).filter(k -> k <= length).toArray()) {
            assertSameBits(
                Arrays.copyOf(largest, k),
                topK.invoke(null, keys, k),
                element + " " + length + " " + k);
          }
        }
      }
    }
  }

  @Test
  void oneLinersOrderFloatsAsJava() {
    double[] keys = {-0.0, 2, Double.NaN, 0.0, 2, Double.POSITIVE_INFINITY, -0.0};
    assertArrayEquals(new int[] {2, 5, 1, 4, 3, 0}, Upsweep.topK(keys, 6));
    assertArrayEquals(new int[] {0, 6, 3, 1, 4, 5, 2}, Upsweep.argsort(keys));
  }

  /** At lengths that it gets only where the natives cannot load. */
  @Test
  void plainJavaSelectsAnyK() {
    for (Class<?> element : ELEMENTS) {
      for (Object keys : List.of(randomBits(element, 3001), numbers(element, 3001, i -> i / 3))) {
        int[] largest = largestFirst(keys);
        for (int k : new int[] {1, 128, 129, 1500, 1501, 3001}) {
          assertArrayEquals(
              Arrays.copyOf(largest, k), PlainTopK.largest(keys, k), element + " " + k);
        }
      }
    }
  }

  private static int[] order(Object keys, Comparator<Integer> comparator) {
    return Oracle.order(Array.getLength(keys), 0, Array.getLength(keys), comparator);
  }

  private static int[] largestFirst(Object keys) {
    return order(keys, Oracle.ascending(keys).reversed());
  }
}

package io.upsweep;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Array;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Devices, data and assertions for arrays of any element type. */
final class Fixtures {
  static final int[] LENGTHS = {0, 1, 2, 33, 4097, 70_001};

  private Fixtures() {}

  /** With the device setting {@code cuda}, a missing GPU fails every test. */
  static List<Device> devices() {
    Device best = Device.best();
    return best.isGpu() ? List.of(Device.cpu(), best) : List.of(best);
  }

  /** Floats take the numbers' values, and integers their low bits. */
  static Object numbers(Class<?> element, int length, IntToLongFunction number) {
    Object array = Array.newInstance(element, length);
    for (int i = 0; i < length; i++) {
      set(array, i, number.applyAsLong(i));
    }
    return array;
  }

  /** Any bits, so floats include NaNs of both signs; one element in four repeats an earlier one. */
  static Object randomBits(Class<?> element, int length) {
    SplittableRandom random = new SplittableRandom(length);
    Object array = Array.newInstance(element, length);
    for (int i = 0; i < length; i++) {
      long bits = random.nextLong();
      if (i > 0 && random.nextInt(4) == 0) {
        System.arraycopy(array, random.nextInt(i), array, i, 1);
      } else if (array instanceof float[] floats) {
        floats[i] = Float.intBitsToFloat((int) bits);
      } else if (array instanceof double[] doubles) {
        doubles[i] = Double.longBitsToDouble(bits);
      } else {
        set(array, i, bits);
      }
    }
    return array;
  }

  /** Input whose scan is exact in any order of operations. */
  static Object scannable(Type type, Op op, int length) {
    SplittableRandom random = new SplittableRandom(length);
    if (!type.isFloat()) {
      return numbers(type.primitive, length, i -> random.nextLong() | (op == Op.PRODUCT ? 1 : 0));
    }
    return numbers(
        type.primitive,
        length,
        i -> op == Op.PRODUCT ? random.nextInt(2) * 2 - 1 : random.nextInt(-50, 50));
  }

  static void set(Object array, int i, long number) {
    if (array instanceof byte[] bytes) {
      bytes[i] = (byte) number;
    } else if (array instanceof short[] shorts) {
      shorts[i] = (short) number;
    } else if (array instanceof char[] chars) {
      chars[i] = (char) number;
    } else if (array instanceof int[] ints) {
      ints[i] = (int) number;
    } else {
      Array.setLong(array, i, number);
    }
  }

  static long[] bits(Object array) {
    long[] bits = new long[Array.getLength(array)];
    for (int i = 0; i < bits.length; i++) {
      if (array instanceof float[] floats) {
        bits[i] = Float.floatToRawIntBits(floats[i]);
      } else if (array instanceof double[] doubles) {
        bits[i] = Double.doubleToRawLongBits(doubles[i]);
      } else {
        bits[i] = Array.getLong(array, i);
      }
    }
    return bits;
  }

  static Object copy(Object array) {
    Object copy = Array.newInstance(array.getClass().getComponentType(), Array.getLength(array));
    System.arraycopy(array, 0, copy, 0, Array.getLength(array));
    return copy;
  }

  static DeviceArray upload(Device device, Object array) {
    return switch (HeapArrays.typeOf(array)) {
      case BYTE -> device.copyOf((byte[]) array);
      case SHORT -> device.copyOf((short[]) array);
      case INT -> device.copyOf((int[]) array);
      case LONG -> device.copyOf((long[]) array);
      case FLOAT -> device.copyOf((float[]) array);
      case DOUBLE -> device.copyOf((double[]) array);
    };
  }

  /** An output whose elements show if they are not written. */
  static DeviceArray poisoned(Device device, Type type, int length) {
    return upload(device, numbers(type.primitive, length, i -> 0x5a5a5a5a5a5a5a5aL));
  }

  /** Either array may be on a device. */
  static void assertSameBits(Object expected, Object actual, Object context) {
    assertArrayEquals(bits(onHeap(expected)), bits(onHeap(actual)), context::toString);
  }

  static void assertFails(Class<? extends Throwable> kind, String words, Executable call) {
    String message = assertThrows(kind, call).getMessage();
    assertTrue(message.contains(words), message);
  }

  /** Runs the body on that many threads at once, and passes on their failures. */
  static void inParallel(int threads, IntConsumer body) throws Exception {
    inParallel(Executors.newFixedThreadPool(threads), threads, body);
  }

  /** The same on an executor's threads, which it then shuts down. */
  static void inParallel(ExecutorService executor, int threads, IntConsumer body) throws Exception {
    List<Callable<Object>> tasks =
        IntStream.range(0, threads)
            .mapToObj(t -> Executors.callable(() -> body.accept(t)))
            .toList();
    try {
      for (Future<Object> task : executor.invokeAll(tasks, 2, TimeUnit.MINUTES)) {
        task.get();
      }
    } finally {
      executor.shutdown();
    }
  }

  static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() < deadline, "it never happened");
      LockSupport.parkNanos(1_000_000);
    }
  }

  private static Object onHeap(Object array) {
    return array instanceof TypedArray<?, ?> typed ? typed.toArray() : array;
  }
}

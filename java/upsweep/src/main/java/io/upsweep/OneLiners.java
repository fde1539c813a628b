package io.upsweep;

import io.upsweep.internal.NativePlans;
import io.upsweep.internal.NativeProcess;
import io.upsweep.internal.Natives;
import io.upsweep.internal.Preference;
import java.lang.reflect.Array;
import java.util.Locale;
import java.util.function.LongConsumer;

/** What {@link Upsweep}'s overloads do, once for all element types. */
final class OneLiners {
  /** One block of the natives' scan. */
  private static final int MAX_SHORT_SCAN = 1 << 14;

  private OneLiners() {}

  static void sort(Object keys, int from, int to) {
    checkRange(length("keys", keys), from, to);
    Type type = HeapArrays.typeOf(keys);
    if (PlainJava.takes(Work.sorting(type), to - from)) {
      PlainSort.sort(keys, from, to);
    } else if (Preference.get() == Preference.CUDA || !ShortSort.trySort(keys, type, from, to)) {
      sortNatively(Work.sorting(keys, from, to), sortOf(keys), HostArray.ofHeap(keys, from, to));
    }
  }

  static void sortPairs(Object keys, Object values) {
    int length = length("keys", keys);
    Checks.hasLength("values", length("values", values), length);
    sortPairs(keys, values, 0, length);
  }

  static void sortPairs(Object keys, Object values, int from, int to) {
    checkRange(Math.min(length("keys", keys), length("values", values)), from, to);
    if (keys == values) {
      throw new IllegalArgumentException("values: overlaps keys");
    }
    int length = to - from;
    Type valueType = HeapArrays.typeOf(values);
    if (PlainJava.takes(Work.sortingPairs(HeapArrays.typeOf(keys)), length)) {
      PlainSort.sortPairs(keys, values, from, to);
    } else if (valueType != null && valueType.bytes() >= Integer.BYTES) {
      sortNatively(
          sortOf(keys), HostArray.ofHeap(keys, from, to), HostArray.ofHeap(values, from, to));
    } else {
      // The natives move only 4- and 8-byte numbers, so they sort indices in the values' place.
      Object unsorted = HeapArrays.copyOfRange(values, from, to);
      int[] order = HeapArrays.indices(length);
      sortNatively(sortOf(keys), HostArray.ofHeap(keys, from, to), HostArray.of(order));
      HeapArrays.gather(unsorted, order, values, from);
    }
  }

  static void scan(Object data, int from, int to, Op op, boolean exclusive) {
    checkRange(length("data", data), from, to);
    Type type = HeapArrays.typeOf(data);
    Work work = Work.scanning(type, Checks.notNull("op", op));
    int length = to - from;
    if (PlainJava.takes(work, length)) {
      PlainScan.scan(data, from, to, op, exclusive);
    } else if (length <= MAX_SHORT_SCAN && Preference.get() != Preference.CUDA) {
      int typeCode = Scan.of(type, op).typeCode();
      NativePlans.shortScan(data, from, length, typeCode, op.ordinal(), exclusive);
    } else {
      scanNatively(work, HostArray.ofHeap(data, from, to), op, exclusive);
    }
  }

  static void sortHost(HostArray keys) {
    Object array = Checks.notNull("keys", keys).place.array();
    if (array != null) {
      sort(array, keys.firstIndex(), keys.endIndex());
    } else {
      sortNatively(Work.sorting(keys.type()), Sort.of(keys.type()), keys);
    }
  }

  static void sortHost(HostArray keys, HostArray values) {
    if (Checks.notNull("keys", keys).overlaps(Checks.notNull("values", values))) {
      throw new IllegalArgumentException("values: overlaps keys");
    }
    sortNatively(Sort.of(keys.type()), keys, values);
  }

  static void scanHost(HostArray data, Op op, boolean exclusive) {
    Object array = Checks.notNull("data", data).place.array();
    Work work = Work.scanning(data.type(), Checks.notNull("op", op));
    if (array != null) {
      scan(array, data.firstIndex(), data.endIndex(), op, exclusive);
    } else if (work.rounds() && data.length() < work.nativeFrom) {
      // The same elements get the same bits, on the heap or off it.
      data.write(
          "data",
          host ->
              Buffers.viaHeap(
                  host, data.type(), copy -> scan(copy, 0, (int) host.length(), op, exclusive)));
    } else {
      scanNatively(work, data, op, exclusive);
    }
  }

  static String diagnostics() {
    Preference preference = Preference.get();
    String setting = "device setting: " + preference.name().toLowerCase(Locale.ROOT) + "\n";
    if (!Natives.areAvailable()) {
      return setting
          + (preference == Preference.CUDA ? "one-liners fail: " : "one-liners use plain Java: ")
          + Natives.problem();
    }
    Dispatcher dispatcher = Dispatcher.shared();
    return setting
        + "one-liners' CPU: "
        + dispatcher.cpu
        + "\none-liners' GPU: "
        + describeGpu(preference, dispatcher.gpu);
  }

  private static String describeGpu(Preference preference, SharedGpu gpu) {
    if (preference == Preference.CPU || !NativeProcess.hasUsableGpu()) {
      return "none: " + Log.whyNoGpu();
    }
    return gpu.toString();
  }

  static Sort sortOf(Object keys) {
    Sort sort = Sort.of(HeapArrays.typeOf(keys));
    return keys instanceof char[] ? sort.unsigned() : sort;
  }

  private static void sortNatively(Work work, Sort sort, HostArray keys) {
    runNatively(
        work,
        keys.length(),
        sort,
        plan -> keys.write("keys", host -> NativePlans.sortHost(plan, host)));
  }

  private static void sortNatively(Sort sort, HostArray keys, HostArray values) {
    runNatively(
        Work.sortingPairs(keys.type()),
        keys.length(),
        sort.withValues(values.type()),
        plan ->
            keys.write(
                "keys", k -> values.write("values", v -> NativePlans.sortHostPairs(plan, k, v))));
  }

  private static void scanNatively(Work work, HostArray data, Op op, boolean exclusive) {
    Scan scan = Scan.of(data.type(), op);
    runNatively(
        work,
        data.length(),
        exclusive ? scan.exclusive() : scan,
        plan -> data.write("data", host -> NativePlans.scanHost(plan, host)));
  }

  /** Gives {@code job} the address of a plan on the device that suits the work. */
  static void runNatively(
      Work work, long length, Configuration<?> configuration, LongConsumer job) {
    Dispatcher.shared()
        .run(
            work,
            length,
            device -> {
              try (Call call = device.call()) {
                job.accept(call.plans.borrow(configuration));
              }
            });
  }

  private static int length(String name, Object array) {
    if (!Checks.notNull(name, array).getClass().isArray()) {
      throw new IllegalArgumentException(
          name + ": is a " + array.getClass().getName() + ", not an array");
    }
    return Array.getLength(array);
  }

  /** Throws what the range methods of {@link java.util.Arrays} do. */
  private static void checkRange(int length, int from, int to) {
    if (from > to) {
      throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    }
    if (from < 0 || to > length) {
      throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
    }
  }
}

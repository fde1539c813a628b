package io.upsweep;

import io.upsweep.internal.NativeGroup;
import io.upsweep.internal.NativeSpan;
import io.upsweep.internal.Natives;
import io.upsweep.internal.Preference;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Several devices that work on one array together: any GPUs and the CPU, each as often as wanted.
 * Its members are forks of the devices given, so closing the group frees all that it made and
 * leaves those open. Calls take effect in the order made, from any thread.
 */
public final class DeviceGroup implements AutoCloseable {
  private final List<Device> members;
  private final Handle handle;
  private final double[] weights;

  /** Takes ownership of the members. */
  private DeviceGroup(List<Device> members, double[] weights) {
    this.members = members;
    this.weights = new double[members.size()];
    try (Calls calls = calls()) {
      long group = NativeGroup.group(calls.addresses(), weights);
      this.handle = calls.adopt(group);
      NativeGroup.weights(group, this.weights);
    } catch (RuntimeException | Error failure) {
      close();
      throw failure;
    }
  }

  /** Opens every usable GPU that the device setting allows, else the CPU. */
  public static DeviceGroup best() {
    Natives.require();
    List<Device> gpus = new ArrayList<>();
    for (int ordinal : Preference.get() == Preference.CPU ? new int[0] : NativeGroup.usableGpus()) {
      try {
        gpus.add(Device.cuda(ordinal));
      } catch (DeviceUnavailableException fullOrTaken) {
        Log.warn("A group goes without a GPU. " + fullOrTaken.getMessage());
      }
    }
    return new DeviceGroup(gpus.isEmpty() ? List.of(Device.best()) : List.copyOf(gpus), null);
  }

  /** Weighs each device by its speed at a scan, which is measured once per process. */
  public static DeviceGroup of(Device... devices) {
    return new DeviceGroup(forks(List.of(devices)), null);
  }

  /** Makes shares in proportion to the weights. Fixed weights give float sums fixed bits. */
  public static DeviceGroup weighted(List<Device> devices, double... weights) {
    Checks.notNull("weights", weights);
    return new DeviceGroup(forks(devices), weights);
  }

  /** Returns the members, on which the parts of this group's arrays lie. */
  public List<Device> members() {
    return members;
  }

  /** Returns each member's part of the work. They add up to 1. */
  public double[] weights() {
    return weights.clone();
  }

  /** Returns where each member's share of so many elements starts, and then {@code length}. */
  public long[] split(long length) {
    Checks.notNegative("length", length);
    try (Calls calls = calls()) {
      return NativeGroup.split(address(calls), length);
    }
  }

  /** Returns a new array of zeros, shared out by the weights. */
  public PartitionedArray partitioned(Type type, long length) {
    return partitioned(type, split(length));
  }

  /** Returns a new array of zeros whose shares start where {@link PartitionedArray#starts} says. */
  public PartitionedArray partitioned(Type type, long[] starts) {
    long[] bounds = Checks.notNull("starts", starts).clone();
    if (bounds.length != members.size() + 1
        || bounds[0] != 0
        || IntStream.range(1, bounds.length).anyMatch(i -> bounds[i] < bounds[i - 1])) {
      throw new IllegalArgumentException(
          "starts: must be 0, and then the end of each member's share");
    }
    return new PartitionedArray(
        allOrNone(members.size(), m -> members.get(m).zeros(type, bounds[m + 1] - bounds[m])),
        bounds);
  }

  /** Returns a copy that is shared out by the weights. */
  public PartitionedArray partition(HostArray source) {
    long[] starts = split(Checks.notNull("source", source).length());
    return new PartitionedArray(
        allOrNone(
            members.size(), m -> members.get(m).copyOf(source.slice(starts[m], starts[m + 1]))),
        starts);
  }

  /** Returns a new array of zeros on every member. */
  public ReplicatedArray replicated(Type type, long length) {
    return new ReplicatedArray(
        this, allOrNone(members.size(), m -> members.get(m).zeros(type, length)));
  }

  /** Returns a copy on every member. */
  public ReplicatedArray replicate(HostArray source) {
    return new ReplicatedArray(this, allOrNone(members.size(), m -> members.get(m).copyOf(source)));
  }

  /** Sorts in place, ascending. Every share keeps its length. */
  public void sort(PartitionedArray keys) {
    sort(Sort.of(typeOf("keys", keys)), keys);
  }

  /** Sorts keys with their values, which are shared out alike, in place and stably. */
  public void sort(PartitionedArray keys, PartitionedArray values) {
    sort(Sort.of(typeOf("keys", keys), typeOf("values", values)), keys, values);
  }

  /** As {@link #sort(PartitionedArray)}, with any options. */
  public void sort(Sort sort, PartitionedArray keys) {
    try (Calls calls = calls()) {
      NativeGroup.sort(address(calls), calls.carrying(sort), spans(calls, "keys", keys), null);
    }
  }

  /** As {@link #sort(PartitionedArray, PartitionedArray)}, with any options. */
  public void sort(Sort sort, PartitionedArray keys, PartitionedArray values) {
    try (Calls calls = calls()) {
      NativeGroup.sort(
          address(calls),
          calls.carrying(sort),
          spans(calls, "keys", keys),
          spans(calls, "values", values));
    }
  }

  /** Scans in place, counting each element in its own result. */
  public void inclusiveScan(PartitionedArray data, Op op) {
    scan(Scan.of(typeOf("data", data), op), data);
  }

  /** Scans in place, leaving each element out of its own result. */
  public void exclusiveScan(PartitionedArray data, Op op) {
    scan(Scan.of(typeOf("data", data), op).exclusive(), data);
  }

  /** Scans in place, with any options. */
  public void scan(Scan scan, PartitionedArray data) {
    try (Calls calls = calls()) {
      NativeGroup.scan(address(calls), calls.carrying(scan), spans(calls, "data", data));
    }
  }

  /** Waits for the reduction, and returns it in the wrapper class of the element type. */
  public Number reduce(PartitionedArray input, Op op) {
    return reduce(Reduce.of(typeOf("input", input), op), input);
  }

  /** As {@link #reduce(PartitionedArray, Op)}, with any options. */
  public Number reduce(Reduce reduce, PartitionedArray input) {
    OneElement result = new OneElement(typeOf("input", input));
    try (Calls calls = calls()) {
      NativeGroup.reduce(
          address(calls), calls.carrying(reduce), spans(calls, "input", input), result.place());
    }
    return result.get();
  }

  /** Makes a matrix from zero-based CSR, with int or long offsets and indices. */
  public PartitionedMatrix csr(
      long rows, long columns, HostArray rowOffsets, HostArray columnIndices, HostArray values) {
    Checks.notNegative("rows", rows);
    Checks.notNegative("columns", columns);
    Checks.notNull("row offsets", rowOffsets);
    Checks.notNull("column indices", columnIndices);
    Checks.notNull("values", values);
    long[] matrix = new long[1];
    return make(
        calls -> {
          long group = address(calls);
          rowOffsets.read(
              "row offsets",
              o ->
                  columnIndices.read(
                      "column indices",
                      c ->
                          values.read(
                              "values",
                              v -> matrix[0] = NativeGroup.csr(group, rows, columns, o, c, v))));
          return new PartitionedMatrix(this, calls, matrix[0], values.type());
        });
  }

  /** As {@link Device#readMatrixMarket(Path, Type)}. */
  public PartitionedMatrix readMatrixMarket(Path path, Type type) {
    byte[] name = FileNames.bytesOf("path", path);
    int code = Checks.notNull("type", type).code;
    return make(
        calls -> {
          try {
            long matrix = NativeGroup.readMatrixMarket(address(calls), name, code);
            return new PartitionedMatrix(this, calls, matrix, type);
          } catch (IOException error) {
            throw new UncheckedIOException(error.getMessage(), error);
          }
        });
  }

  /** Streams host data through all members, each of which takes a piece whenever it is free. */
  public Streaming streaming() {
    return new Streaming(members);
  }

  /** Waits for earlier calls on every member, and throws what went wrong in them. */
  public void synchronize() {
    members.forEach(Device::synchronize);
  }

  /** Frees all that this group made, after any call in progress. Closing again does nothing. */
  @Override
  public void close() {
    members.forEach(Device::close);
  }

  @Override
  public String toString() {
    return "group " + members;
  }

  Calls calls() {
    return new Calls(members);
  }

  long address(Calls calls) {
    return calls.admit("group", handle);
  }

  static NativeSpan[] spans(Calls calls, String name, PartitionedArray array) {
    return calls.spans(name, Checks.notNull(name, array).shares);
  }

  /** As {@link Device#make}, on every member. */
  private <T> T make(Function<Calls, T> maker) {
    Reclaimer.collectIfHostIsFull();
    return Reclaimer.withRoom(
        () -> {
          try (Calls calls = calls()) {
            return maker.apply(calls);
          }
        });
  }

  private static Type typeOf(String name, PartitionedArray array) {
    return Checks.notNull(name, array).type();
  }

  private static List<Device> forks(List<Device> devices) {
    if (Checks.notNull("devices", devices).isEmpty()) {
      throw new IllegalArgumentException("devices: there are none");
    }
    return allOrNone(devices.size(), member -> devices.get(member).fork());
  }

  /** Makes one thing for each member, and closes them all if one fails. */
  private static <T extends AutoCloseable> List<T> allOrNone(int count, IntFunction<T> make) {
    List<T> made = new ArrayList<>();
    try {
      for (int member = 0; member < count; member++) {
        made.add(make.apply(member));
      }
      return List.copyOf(made);
    } catch (RuntimeException | Error failure) {
      for (T part : made) {
        try {
          part.close();
        } catch (Exception second) {
          failure.addSuppressed(second);
        }
      }
      throw failure;
    }
  }
}

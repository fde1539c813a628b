package io.upsweep;

import io.upsweep.internal.NativeGroup;
import java.util.List;

/** A copy of one array on each member of a {@link DeviceGroup}. */
public final class ReplicatedArray implements AutoCloseable {
  final List<DeviceArray> copies;
  private final DeviceGroup group;

  ReplicatedArray(DeviceGroup group, List<DeviceArray> copies) {
    this.group = group;
    this.copies = copies;
  }

  /** Returns the element type. */
  public Type type() {
    return copies.get(0).type();
  }

  /** Returns the number of elements in each copy. */
  public long length() {
    return copies.get(0).length();
  }

  /** Returns a member's copy, an ordinary array of that device. */
  public DeviceArray on(int member) {
    return copies.get(member);
  }

  /** Copies host data of the same type and length to every member. */
  public void copyFrom(HostArray source) {
    copies.forEach(copy -> copy.copyFrom(source));
  }

  /** Gives every member the whole of an array of the same type and length. */
  public void copyFrom(PartitionedArray source) {
    try (Calls calls = group.calls()) {
      NativeGroup.copy(
          group.address(calls),
          DeviceGroup.spans(calls, "source", source),
          calls.spans("array", copies));
    }
  }

  /** Frees every copy. Closing again does nothing. */
  @Override
  public void close() {
    copies.forEach(DeviceArray::close);
  }

  @Override
  public String toString() {
    return "replicated " + copies;
  }
}

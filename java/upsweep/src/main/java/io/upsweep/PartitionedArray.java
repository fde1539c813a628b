package io.upsweep;

import java.util.List;

/**
 * One array in consecutive shares, one on each member of a {@link DeviceGroup}. Some may be empty.
 */
public final class PartitionedArray implements AutoCloseable {
  final List<DeviceArray> shares;
  private final long[] starts;

  PartitionedArray(List<DeviceArray> shares, long[] starts) {
    this.shares = shares;
    this.starts = starts;
  }

  /** Returns the element type. */
  public Type type() {
    return shares.get(0).type();
  }

  /** Returns the number of elements in all shares. */
  public long length() {
    return starts[shares.size()];
  }

  /** Returns where each share starts in the whole, and then the length. */
  public long[] starts() {
    return starts.clone();
  }

  /** Returns a member's share, an ordinary array of that device. */
  public DeviceArray share(int member) {
    return shares.get(member);
  }

  /** Copies host data of the same type and length. */
  public void copyFrom(HostArray source) {
    checkLength("source", source);
    for (int member = 0; member < shares.size(); member++) {
      share(member).copyFrom(source.slice(starts[member], starts[member + 1]));
    }
  }

  /** Waits for earlier calls, and copies to host data of the same type and length. */
  public void copyTo(HostArray destination) {
    checkLength("destination", destination);
    for (int member = 0; member < shares.size(); member++) {
      share(member).copyTo(destination.slice(starts[member], starts[member + 1]));
    }
  }

  /** Frees every share. Closing again does nothing. */
  @Override
  public void close() {
    shares.forEach(DeviceArray::close);
  }

  @Override
  public String toString() {
    return "partitioned " + shares;
  }

  private void checkLength(String name, HostArray host) {
    Checks.hasLength(name, Checks.notNull(name, host).length(), length());
  }
}

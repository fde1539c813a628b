package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.HostArray;
import java.lang.reflect.Array;
import java.util.List;

/** An array of one dimension. If iterations reach only their own elements, only those travel. */
final class FlatCopy extends HeapCopy {
  private final Object array;
  private final int length;
  private final int ownFrom;
  private final int ownTo;

  /** {@code from} and {@code to} are the loop's range. */
  FlatCopy(Object array, long from, long to) {
    super(array.getClass().getComponentType());
    this.array = array;
    this.length = Array.getLength(array);
    this.ownFrom = (int) Math.max(0, Math.min(from, length));
    this.ownTo = (int) Math.max(0, Math.min(to, length));
  }

  @Override
  long count() {
    return isReachedElsewhere() ? length : ownTo - ownFrom;
  }

  @Override
  long weight() {
    return count() * type.bytes();
  }

  @Override
  DeviceArray upload(Device device) {
    return device.copyOf(inOnePiece());
  }

  @Override
  List<Object> layout(Device device) {
    return List.of(length, first());
  }

  @Override
  void scatter(Object source, int from, int count, long position) {
    System.arraycopy(source, from, array, first() + (int) position, count);
  }

  @Override
  HostArray inOnePiece() {
    return view(array, first(), first() + (int) count());
  }

  private int first() {
    return isReachedElsewhere() ? 0 : ownFrom;
  }
}

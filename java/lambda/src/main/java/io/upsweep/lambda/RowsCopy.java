package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.HostArray;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** An array of arrays, of any lengths. On the GPU its rows lie end to end. */
final class RowsCopy extends HeapCopy {
  // For the weight: one thread packs the rows, and each is looked up and visited.
  private static final int SLOWDOWN = 4;
  private static final int BYTES_PER_ROW = 1000;

  private Object[] rows;
  private long[] starts;

  /** That of the latest {@link #scatter}, whose positions rise. */
  private int row;

  RowsCopy(Object[] rows) {
    super(rows.getClass().getComponentType().getComponentType());
    this.rows = rows;
  }

  /** Fixes the rows, and returns them. Precedes every call but {@link #weight}. */
  List<Object> takeRows() {
    rows = rows.clone();
    starts = new long[rows.length + 1];
    for (int i = 0; i < rows.length; i++) {
      starts[i + 1] = starts[i] + lengthOf(i);
    }
    return Arrays.asList(rows);
  }

  @Override
  long count() {
    return starts[rows.length];
  }

  @Override
  long weight() {
    long usualLength = rows.length == 0 ? 0 : lengthOf(rows.length / 2);
    return rows.length * (usualLength * type.bytes() * SLOWDOWN + BYTES_PER_ROW);
  }

  @Override
  DeviceArray upload(Device device) {
    DeviceArray elements = device.zeros(type, count());
    Object piece = newPiece();
    for (long first = 0; first < count(); first += PIECE) {
      int length = (int) Math.min(PIECE, count() - first);
      copy(piece, 0, length, first, false);
      elements.slice(first, first + length).copyFrom(view(piece, 0, length));
    }
    row = 0;
    return elements;
  }

  @Override
  List<Object> layout(Device device) {
    return List.of(rows.length, device.copyOf(starts));
  }

  @Override
  void scatter(Object source, int from, int length, long position) {
    copy(source, from, length, position, true);
  }

  @Override
  HostArray inOnePiece() {
    return null;
  }

  private void copy(Object piece, int from, int length, long position, boolean toRows) {
    for (int done = 0; done < length; ) {
      while (starts[row + 1] <= position + done) {
        row++;
      }
      int column = (int) (position + done - starts[row]);
      int count = Math.min(length - done, lengthOf(row) - column);
      if (toRows) {
        System.arraycopy(piece, from + done, rows[row], column, count);
      } else {
        System.arraycopy(rows[row], column, piece, from + done, count);
      }
      done += count;
    }
  }

  private int lengthOf(int index) {
    Object each = rows[index];
    return each == null ? 0 : Array.getLength(each);
  }
}

package io.upsweep.lambda;

import io.upsweep.ByteArray;
import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.HostArray;
import io.upsweep.Op;
import io.upsweep.Type;
import io.upsweep.internal.Core;
import io.upsweep.lambda.translate.Input;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/**
 * A heap array's stay on the GPU, under all the names that a lambda has for it. The kernel marks
 * each element that it writes, and only those go back: the others may be another thread's.
 */
final class HeapCopy {
  private static final int PIECE = 1 << 21;

  private final Object array;
  private final Type type;
  private final int length;
  private int from;
  private int to;
  private boolean isRead;
  private boolean isWritten;
  private boolean isReachedElsewhere;

  private DeviceArray elements;
  private ByteArray marks;

  // Null if every element was written.
  private Object piece;
  private byte[] pieceMarks;

  /** {@code first} and {@code end} are the loop's range. */
  HeapCopy(Object array, long first, long end) {
    this.array = array;
    this.type = typeOfWidth(array);
    this.length = Array.getLength(array);
    this.from = (int) Math.max(0, Math.min(first, length));
    this.to = (int) Math.max(0, Math.min(end, length));
  }

  void addName(Input name) {
    isRead |= name.isRead();
    isWritten |= name.isWritten();
    isReachedElsewhere |= name.isReachedElsewhere();
    if (isReachedElsewhere) {
      from = 0;
      to = length;
    }
  }

  /** Returns whether one iteration may reach an element that another writes. */
  boolean mayBeShared() {
    return isWritten && isReachedElsewhere;
  }

  long bytesMoved() {
    return ((isRead ? 1L : 0L) + (isWritten ? 1L : 0L)) * (to - from) * type.bytes();
  }

  /** Leaves the freeing to the caller's scope. */
  void copyTo(Device device) {
    if (isRead) {
      elements = device.copyOf(view(array, from, to));
    } else if (isWritten) {
      elements = device.zeros(type, to - from);
    }
    marks = isWritten ? device.bytes(to - from) : null;
  }

  void addArguments(List<Object> arguments) {
    arguments.addAll(Arrays.asList(elements, (long) length, (long) from, marks));
  }

  /** Allocates what {@link #copyBack} needs, so that running out of memory changes nothing. */
  void prepareCopyBack() {
    if (isWritten && marks.device().reduce(marks, Op.MIN).byteValue() == 0) {
      pieceMarks = new byte[Math.min(PIECE, to - from)];
      piece = Array.newInstance(array.getClass().getComponentType(), pieceMarks.length);
    }
  }

  void copyBack() {
    if (piece != null) {
      for (long first = 0; first < to - from; first += PIECE) {
        mergePiece((int) first, (int) Math.min(PIECE, to - from - first));
      }
    } else if (isWritten) {
      elements.copyTo(view(array, from, to));
    }
  }

  private void mergePiece(int first, int count) {
    marks.slice(first, first + count).copyTo(pieceMarks, 0, count);
    int start = endOfRun(0, count, 0);
    if (start < count) {
      elements.slice(first, first + count).copyTo(view(piece, 0, count));
    }
    while (start < count) {
      int end = endOfRun(start, count, 1);
      System.arraycopy(piece, start, array, from + first + start, end - start);
      start = endOfRun(end, count, 0);
    }
  }

  /** A run ends at the first mark that differs from the next, which mismatch finds fast. */
  private int endOfRun(int start, int count, int mark) {
    if (start == count || pieceMarks[start] != mark) {
      return start;
    }
    int last = Arrays.mismatch(pieceMarks, start, count - 1, pieceMarks, start + 1, count);
    return last < 0 ? count : start + last + 1;
  }

  private HostArray view(Object heap, int start, int end) {
    return Core.get().view(heap, start, end, type);
  }

  static Type typeOfWidth(Object array) {
    if (array instanceof int[] || array instanceof float[]) {
      return Type.INT;
    } else if (array instanceof long[] || array instanceof double[]) {
      return Type.LONG;
    }
    return array instanceof short[] || array instanceof char[] ? Type.SHORT : Type.BYTE;
  }
}

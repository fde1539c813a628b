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
abstract sealed class HeapCopy permits FlatCopy, RowsCopy {
  static final int PIECE = 1 << 21;

  private final Class<?> elementClass;

  /** Any that has the elements' width. */
  final Type type;

  private boolean isRead;
  private boolean isWritten;
  private boolean isReachedElsewhere;

  private DeviceArray elements;
  private ByteArray marks;
  private List<Object> layout;

  // Null unless the elements go back in pieces.
  private Object piece;
  private byte[] pieceMarks;

  HeapCopy(Class<?> elementClass) {
    this.elementClass = elementClass;
    this.type = typeOfWidth(elementClass);
  }

  /** The number of elements on the GPU. */
  abstract long count();

  /** A guess that costs no look at the rows, in bytes of a plain copy. */
  abstract long weight();

  abstract DeviceArray upload(Device device);

  /** The kernel's two arguments between the elements and the marks. */
  abstract List<Object> layout(Device device);

  /** Copies {@code source[from]} and those after it to the heap, from a position on the GPU on. */
  abstract void scatter(Object source, int from, int length, long position);

  /** Returns the heap's elements if they lie as on the GPU, else null. */
  abstract HostArray inOnePiece();

  final void addName(Input name) {
    isRead |= name.isRead();
    isWritten |= name.isWritten();
    isReachedElsewhere |= name.isReachedElsewhere();
  }

  final boolean isWritten() {
    return isWritten;
  }

  final boolean isReachedElsewhere() {
    return isReachedElsewhere;
  }

  final long bytesMoved() {
    return ((isRead ? 1 : 0) + (isWritten ? 1 : 0)) * weight();
  }

  final void copyTo(Device device) {
    elements = isRead ? upload(device) : device.zeros(type, isWritten ? count() : 0);
    marks = isWritten ? device.bytes(count()) : null;
    layout = layout(device);
  }

  /** Those of the kernel, for each of its names. */
  final Object[] arguments() {
    return new Object[] {elements, layout.get(0), layout.get(1), marks};
  }

  /** Allocates what {@link #copyBack} needs, so that running out of memory changes nothing. */
  final void prepareCopyBack() {
    if (isWritten
        && (inOnePiece() == null || marks.device().reduce(marks, Op.MIN).intValue() == 0)) {
      piece = newPiece();
      pieceMarks = new byte[Array.getLength(piece)];
    }
  }

  final void copyBack() {
    if (piece != null) {
      for (long first = 0; first < count(); first += PIECE) {
        mergePiece(first, (int) Math.min(PIECE, count() - first));
      }
    } else if (isWritten) {
      elements.copyTo(inOnePiece());
    }
  }

  final Object newPiece() {
    return Array.newInstance(elementClass, (int) Math.min(PIECE, count()));
  }

  final HostArray view(Object heap, int from, int to) {
    return Core.get().view(heap, from, to, type);
  }

  private void mergePiece(long first, int length) {
    marks.slice(first, first + length).copyTo(pieceMarks, 0, length);
    int start = endOfRun(0, length, 0);
    if (start < length) {
      elements.slice(first, first + length).copyTo(view(piece, 0, length));
    }
    while (start < length) {
      int end = endOfRun(start, length, 1);
      scatter(piece, start, end - start, first + start);
      start = endOfRun(end, length, 0);
    }
  }

  /** A run ends at the first mark that differs from the next, which mismatch finds fast. */
  private int endOfRun(int start, int length, int mark) {
    if (start == length || pieceMarks[start] != mark) {
      return start;
    }
    int last = Arrays.mismatch(pieceMarks, start, length - 1, pieceMarks, start + 1, length);
    return last < 0 ? length : start + last + 1;
  }

  private static Type typeOfWidth(Class<?> element) {
    if (element == int.class || element == float.class) {
      return Type.INT;
    } else if (element == long.class || element == double.class) {
      return Type.LONG;
    }
    return element == short.class || element == char.class ? Type.SHORT : Type.BYTE;
  }
}

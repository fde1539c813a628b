package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.PartlyWrittenException;
import io.upsweep.UpsweepException;
import io.upsweep.lambda.translate.Input;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The heap arrays of one call, each once, however many names the lambda has for it. */
final class HeapCopies {
  static final HeapCopies NONE = new HeapCopies(0, 0);

  private final Map<Object, HeapCopy> byArray = new IdentityHashMap<>();
  private final List<HeapCopy> all = new ArrayList<>();
  private final long from;
  private final long to;
  private boolean hasRows;

  /** {@code from} and {@code to} are the range of the loop's index. */
  HeapCopies(long from, long to) {
    this.from = from;
    this.to = to;
  }

  void add(Object array, Input name) {
    HeapCopy copy = byArray.get(array);
    if (copy == null) {
      copy = array instanceof Object[] rows ? new RowsCopy(rows) : new FlatCopy(array, from, to);
      hasRows |= copy instanceof RowsCopy;
      byArray.put(array, copy);
      all.add(copy);
    }
    copy.addName(name);
  }

  long bytesMoved() {
    long bytes = 0;
    for (HeapCopy copy : all) {
      bytes += copy.bytesMoved();
    }
    return bytes;
  }

  /** Returns whether the arrays alone do not prove the iterations independent. */
  boolean mayShareElements() {
    return all.stream().anyMatch(copy -> copy.isWritten() && copy.isReachedElsewhere());
  }

  /**
   * Precedes {@link #copyTo}, and returns whether the rows allow it: none is null, and none that
   * may be written is also another row or array, as its two copies would then drift apart.
   */
  boolean takeRows() {
    if (!hasRows) {
      return true;
    }
    Map<Object, HeapCopy> owners = new IdentityHashMap<>(byArray);
    for (HeapCopy copy : all) {
      for (Object row : copy instanceof RowsCopy rows ? rows.takeRows() : List.of()) {
        HeapCopy other = owners.put(row, copy);
        if (row == null || other != null && (other.isWritten() || copy.isWritten())) {
          return false;
        }
      }
    }
    return true;
  }

  /** Leaves the freeing to the caller's scope. */
  void copyTo(Device device) {
    for (HeapCopy copy : all) {
      copy.copyTo(device);
    }
  }

  Object[] argumentsFor(Object array) {
    return byArray.get(array).arguments();
  }

  void copyBack() {
    for (HeapCopy copy : all) {
      copy.prepareCopyBack();
    }
    try {
      for (HeapCopy copy : all) {
        copy.copyBack();
      }
    } catch (UpsweepException failure) {
      throw new PartlyWrittenException(
          "only a part of a loop's results reached the heap: " + failure.getMessage());
    }
  }
}

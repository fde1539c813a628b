package io.upsweep;

import io.upsweep.internal.NativeSpan;
import java.util.Objects;

/** A native array or a slice of one, whatever its element type. */
final class View {
  final Handle handle;
  private final NativeSpan span;
  private final View parent;
  private final View whole;

  /** Set only in slices: the whole array's state is its handle's. */
  private volatile boolean closed;

  /** Set only in the whole array. Until it is, a slice of a slice need not ask its ancestors. */
  private volatile boolean hasClosedSlices;

  /** Set only in the whole array, by the first of the loops that are using it. */
  private Mirror mirror;

  /** Takes ownership of an array that the call made. */
  View(Call call, long array, long length) {
    this(call.adopt(array), new NativeSpan(array, 0, length), null);
  }

  private View(Handle handle, NativeSpan span, View parent) {
    this.handle = handle;
    this.span = span;
    this.parent = parent;
    this.whole = parent == null ? this : parent.whole;
  }

  long length() {
    return span.to() - span.from();
  }

  View slice(long from, long to) {
    Objects.checkFromToIndex(from, to, length());
    if (isClosed()) {
      throw Checks.closed("array");
    }
    return new View(
        handle, new NativeSpan(span.array(), span.from() + from, span.from() + to), this);
  }

  /** Returns the elements for use in the call that is open on {@code user}. */
  NativeSpan admit(String name, Device user) {
    handle.admit(name, user);
    if (isClosed()) {
      throw Checks.closed(name);
    }
    return span;
  }

  /** Returns null unless the calling thread is running a loop on the JVM. */
  Mirror mirror(Type type) {
    Mirror known = whole.mirror;
    return known != null && known.session.seatsThisThread() ? known : findMirror(type);
  }

  /** Checks an index, and returns the element's index in the mirror. */
  long indexIn(Mirror current, long index) {
    if (current.hasClosedSlices && isClosed()) {
      throw Checks.closed("array");
    }
    return span.from() + Objects.checkIndex(index, length());
  }

  void forget(Mirror ended) {
    if (mirror == ended) {
      mirror = null;
    }
  }

  boolean hasClosedSlices() {
    return hasClosedSlices;
  }

  boolean isClosed() {
    if (whole.hasClosedSlices) {
      for (View view = this; view != null; view = view.parent) {
        if (view.closed) {
          return true;
        }
      }
    }
    return handle.isClosed();
  }

  void close() {
    if (parent == null) {
      handle.close();
    } else {
      closed = true;
      whole.hasClosedSlices = true;
    }
  }

  private Mirror findMirror(Type type) {
    LoopSession session = LoopSession.current();
    if (session == null) {
      return null;
    }
    Mirror found = session.mirrorOf(whole, type);
    if (whole.mirror == null) {
      whole.mirror = found;
    }
    return found;
  }
}

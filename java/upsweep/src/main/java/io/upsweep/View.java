package io.upsweep;

import io.upsweep.internal.NativeSpan;
import java.nio.ByteBuffer;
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

  /** Set by the first of the loops that are using this view. It outlasts that loop, unused. */
  private Window window;

  /** {@code bytes} is null unless the elements lie in one page of the CPU's memory. */
  private record Window(LoopSession session, Mirror mirror, ByteBuffer bytes, long length) {}

  /** Takes ownership of an array that the call made. */
  View(Call call, long array, long length) {
    this(call.adopt(array), new NativeSpan(array, 0, length), null);
    call.use(handle); // A replay clears it again.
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

  /** The short way to an element: returns null unless the index is good and the way is open. */
  ByteBuffer bytesWith(long index) {
    Window open = window;
    return open != null && open.session.seatsThisThread() && index >= 0 && index < open.length
        ? open.bytes
        : null;
  }

  /** Returns null unless the calling thread is running a loop on the JVM. */
  Mirror mirror(Type type) {
    LoopSession session = LoopSession.current();
    Window open = window;
    if (session == null || open != null && open.session == session) {
      return session == null ? null : open.mirror;
    }
    if (isClosed()) {
      throw Checks.closed("array");
    }
    Mirror mirror = session.mirrorOf(whole, type);
    if (open == null || open.session.isOver()) {
      window = new Window(session, mirror, mirror.inPlace(span.from(), length()), length());
    }
    return mirror;
  }

  /** Checks an index, and returns the element's index in the whole array. */
  long indexInWhole(long index) {
    return span.from() + Objects.checkIndex(index, length());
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
}

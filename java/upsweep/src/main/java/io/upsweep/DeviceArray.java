package io.upsweep;

import io.upsweep.internal.NativeDevice;
import io.upsweep.internal.NativeMemory;

/** An array in a device's memory, of any element type. {@link Device} makes them. */
public abstract sealed class DeviceArray extends Expr implements AutoCloseable permits TypedArray {
  final View view;
  private final Type type;

  DeviceArray(Type type, View view) {
    this.type = type;
    this.view = view;
  }

  static DeviceArray of(Type type, View view) {
    return switch (type) {
      case BYTE -> new ByteArray(view);
      case SHORT -> new ShortArray(view);
      case INT -> new IntArray(view);
      case LONG -> new LongArray(view);
      case FLOAT -> new FloatArray(view);
      case DOUBLE -> new DoubleArray(view);
    };
  }

  /** Returns the device that made this array. */
  public final Device device() {
    return view.handle.device;
  }

  /** Returns the element type. */
  public final Type type() {
    return type;
  }

  /** Returns the number of elements. */
  public final long length() {
    return view.length();
  }

  /**
   * Returns a view of the elements from {@code from} up to, but without, {@code to}. It needs no
   * closing, and dies with this array.
   */
  public abstract DeviceArray slice(long from, long to);

  /**
   * Returns the elements at the given indices. An index outside this array is a {@link
   * BadIndexException}.
   */
  public final Expr at(Expr indices) {
    return Formula.of(Formula.Function.AT, this, Checks.notNull("indices", indices));
  }

  /**
   * Evaluates {@code values} at every index, and converts as a cast does. They may read this array,
   * but not through {@link #at}.
   */
  public final void assign(Expr values) {
    try (Call call = device().call()) {
      Encoder.encode(call, "values", values).assign(call.device(), call.span("array", this));
    }
  }

  /** Fills this array with a constant, converted as a cast does. */
  public final void assign(Number value) {
    assign(Expr.of(value));
  }

  /** Copies an array of the same type and length, on this device or one it was forked from. */
  public final void copyFrom(DeviceArray source) {
    try (Call call = device().call()) {
      NativeDevice.copy(call.device(), call.span("source", source), call.span("array", this));
    }
  }

  /** Copies host data of the same type and length, which may be reused as soon as this returns. */
  public final void copyFrom(HostArray source) {
    Checks.notNull("source", source);
    try (Call call = device().call()) {
      source.read(
          "source", host -> NativeMemory.upload(call.device(), host, call.span("array", this)));
    }
  }

  /** Waits for earlier calls, and copies to host data of the same type and length. */
  public final void copyTo(HostArray destination) {
    Checks.notNull("destination", destination);
    try (Call call = device().call()) {
      destination.write(
          "destination",
          host -> NativeMemory.download(call.device(), call.span("array", this), host));
    }
  }

  /**
   * Returns the address of the first element on the device, for another library. It is valid until
   * the array is closed: the garbage collector no longer frees the array. Use it on {@link
   * Device#stream}, or after {@link Device#synchronize}.
   */
  public final long address() {
    view.handle.box.keep(view.handle);
    return addressWhileReachable();
  }

  /** Returns whether this array, or the one that it is a slice of, has been closed. */
  public final boolean isClosed() {
    return view.isClosed();
  }

  /**
   * Frees the memory, after any call that is using it; a slice frees nothing. Closing again does
   * nothing.
   */
  @Override
  public final void close() {
    view.close();
  }

  @Override
  public final String toString() {
    return type.primitive + "[" + length() + "] on " + device();
  }

  final long addressWhileReachable() {
    try (Call call = device().call()) {
      return NativeMemory.addressOfArray(call.span("array", this));
    }
  }

  /** Waits, and returns an element in its wrapper class. */
  abstract Number boxed(long index);
}

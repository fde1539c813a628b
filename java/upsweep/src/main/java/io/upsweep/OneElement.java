package io.upsweep;

import io.upsweep.internal.NativeHost;
import java.lang.reflect.Array;

/** A place on the heap for a native call's result. */
final class OneElement {
  private final Object array;

  OneElement(Type type) {
    this.array = Array.newInstance(type.primitive, 1);
  }

  NativeHost place() {
    return HostArray.ofHeap(array).place;
  }

  Number get() {
    return (Number) Array.get(array, 0);
  }
}

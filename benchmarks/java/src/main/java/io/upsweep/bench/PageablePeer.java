package io.upsweep.bench;

import java.util.function.Consumer;

/** CUB between two pageable copies of a heap array, through JNI. It needs a GPU. */
final class PageablePeer {
  static final String NAME = "pageable copies, CUB";

  private PageablePeer() {}

  static <A> Consumer<A> sort(Element<A> type) {
    return of(type, true);
  }

  static <A> Consumer<A> inclusiveSum(Element<A> type) {
    return of(type, false);
  }

  @SuppressWarnings("restricted")
  private static <A> Consumer<A> of(Element<A> type, boolean sort) {
    System.loadLibrary("pageable_peer");
    return array -> run(array, type.bytes(), type.isFloat(), sort);
  }

  private static native void run(Object array, int elementBytes, boolean isFloat, boolean sort);
}

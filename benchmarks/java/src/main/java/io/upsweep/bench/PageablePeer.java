package io.upsweep.bench;

import java.util.function.Consumer;

/** CUB between two pageable copies of a heap array, through JNI. It needs a GPU. */
final class PageablePeer {
  static final String NAME = "pageable copies, CUB";

  private PageablePeer() {}

  static <A> Consumer<A> sort(Element<A> type, int length) {
    return of(type, length, true);
  }

  static <A> Consumer<A> inclusiveSum(Element<A> type, int length) {
    return of(type, length, false);
  }

  @SuppressWarnings("restricted")
  private static <A> Consumer<A> of(Element<A> type, int length, boolean sort) {
    System.loadLibrary("pageable_peer");
    run(null, length, type.bytes(), type.isFloat(), sort);
    return array -> run(array, length, type.bytes(), type.isFloat(), sort);
  }

  /** Without an array, it only reserves device memory and loads the kernels. */
  private static native void run(
      Object array, int length, int elementBytes, boolean isFloat, boolean sort);
}

package io.upsweep;

import io.upsweep.internal.NativeDevice;
import java.lang.ref.Cleaner;
import java.lang.ref.Cleaner.Cleanable;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Frees what was dropped unclosed. */
final class Reclaimer {
  static final boolean TRACES_LEAKS = Boolean.getBoolean("upsweep.traceLeaks");
  static final Cleaner CLEANER = Cleaner.create();

  private static final Set<Resource> WATCHED = ConcurrentHashMap.newKeySet();
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  private static volatile long hostBytesOfNextCollection = HEAP_BYTES;

  private Reclaimer() {}

  static Cleanable watch(Object owner, Resource resource) {
    WATCHED.add(resource);
    return CLEANER.register(
        owner,
        () -> {
          if (WATCHED.contains(resource)) {
            Threads.beforeExit(resource::reclaim);
          }
        });
  }

  static void forget(Resource resource) {
    WATCHED.remove(resource);
  }

  /**
   * Frees all that has been dropped by now. Owners are so small that a device can fill up long
   * before the heap needs a collection.
   */
  static void collect() {
    if (WATCHED.stream().anyMatch(r -> r instanceof Queue q && q.lock.isHeldByCurrentThread())) {
      return; // Inside a recording or a listener, waiting for other devices could deadlock.
    }
    int buffers = PinnedArray.buffersInUse();
    System.gc();
    if (PinnedArray.buffersInUse() < buffers) {
      System.gc(); // Their arrays have only now become unreachable.
    }
    for (Resource resource : WATCHED) {
      if (resource.refersTo(null)) {
        resource.reclaim();
      }
    }
  }

  /**
   * Makes an attempt that changes nothing if a device is full, and then another after collecting.
   */
  static <T> T withRoom(Supplier<T> attempt) {
    try {
      return attempt.get();
    } catch (OutOfMemoryException full) {
      collect();
    }
    return attempt.get();
  }

  /**
   * Linux ends a process sooner than refuse it memory. So the host counts as full when pinned
   * arrays and the CPU's outgrow the heap's limit, and again whenever they have doubled.
   */
  static void collectIfHostIsFull() {
    if (hostBytesLive() > hostBytesOfNextCollection) {
      collect();
      hostBytesOfNextCollection = Math.max(HEAP_BYTES, 2 * hostBytesLive());
    }
  }

  private static long hostBytesLive() {
    return NativeDevice.hostBytesLive() + CountedMemory.pinnedBytes();
  }

  /** {@code origin} is null unless leaks are traced. */
  static void report(Throwable origin) {
    String line = "Upsweep reclaimed something that was dropped unclosed";
    if (origin == null) {
      Log.debug(line + "; -Dupsweep.traceLeaks=true tells where it was made");
    } else {
      Log.warn(
          Arrays.stream(origin.getStackTrace())
              .dropWhile(frame -> frame.getMethodName().equals("<init>"))
              .map(frame -> "\n\tat " + frame)
              .collect(Collectors.joining("", line + ". It was made", "")));
    }
  }
}

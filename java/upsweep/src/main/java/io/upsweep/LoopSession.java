package io.upsweep;

import io.upsweep.internal.Core;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The threads of one loop on the JVM, and the mirrors of the device arrays that they touch. */
final class LoopSession implements Core.Session {
  private static final ThreadLocal<LoopSession> CURRENT = new ThreadLocal<>();
  private static final int SEATS = 256;

  /** A quicker test than {@link #CURRENT}. A thread that loses its seat to another uses that. */
  private final Thread[] seated = new Thread[SEATS];

  private final Map<View, Mirror> mirrors = new ConcurrentHashMap<>();

  private volatile boolean isOver;

  static LoopSession current() {
    return CURRENT.get();
  }

  boolean isOver() {
    return isOver;
  }

  boolean seatsThisThread() {
    Thread thread = Thread.currentThread();
    return seated[seatOf(thread)] == thread;
  }

  Mirror mirrorOf(View whole, Type type) {
    Mirror mirror = mirrors.get(whole);
    return mirror != null
        ? mirror
        : mirrors.computeIfAbsent(whole, view -> new Mirror(DeviceArray.of(type, view)));
  }

  @Override
  public void take(Runnable part) {
    Thread thread = Thread.currentThread();
    LoopSession outer = CURRENT.get(); // A pool's thread may take up one task while in another.
    if (outer != null) {
      outer.seated[seatOf(thread)] = null;
    }
    enter(this, thread);
    try {
      part.run();
    } finally {
      seated[seatOf(thread)] = null;
      enter(outer, thread);
    }
  }

  @Override
  public void close() {
    isOver = true;
    try {
      for (Mirror mirror : mirrors.values()) {
        mirror.writeBack();
      }
    } finally {
      for (Mirror mirror : mirrors.values()) {
        mirror.release();
      }
      mirrors.clear(); // Each array remembers this session, and would keep the others reachable.
    }
  }

  private static void enter(LoopSession session, Thread thread) {
    CURRENT.set(session);
    if (session != null) {
      session.seated[seatOf(thread)] = thread;
    }
  }

  @SuppressWarnings("deprecation") // Its successor came with JDK 19.
  private static int seatOf(Thread thread) {
    return (int) thread.getId() & (SEATS - 1);
  }
}

package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static io.upsweep.Fixtures.inParallel;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A call that races with a close gives the right result or IllegalStateException. */
class ClosingRaceTest {
  private static final int ROUNDS = 15;

  /** Large enough that the C library returns freed memory to the system, so a stale read faults. */
  private static final int LENGTH = 1 << 18;

  private static final int[] INDICES = IntStream.rangeClosed(0, LENGTH).toArray();
  private static final int[] ONES = IntStream.range(0, LENGTH).map(i -> 1).toArray();

  /** Everything that one round uses; the fork reads the parent's input and matrix. */
  private static final class Round {
    final Device parent;
    final Scope scope;
    final IntArray input;
    final SparseMatrix identity;
    final Device fork;
    final ScanPlan plan;
    final IntArray sums;
    final IntArray product;

    Round(Device device) {
      parent = device.fork();
      scope = parent.scope();
      input = parent.copyOf(ONES);
      identity = parent.csr(LENGTH, LENGTH, INDICES, Arrays.copyOf(INDICES, LENGTH), ONES);
      fork = parent.fork().fork();
      plan = fork.plan(Scan.of(Type.INT, Op.SUM), LENGTH);
      sums = fork.ints(LENGTH);
      product = fork.ints(LENGTH);
    }

    void use() {
      plan.run(input, sums);
      assertEquals(LENGTH, sums.get(LENGTH - 1));
      identity.multiply(input, product);
      assertEquals(LENGTH, fork.reduce(product, Op.SUM));
      assertEquals(LENGTH, parent.reduce(input, Op.SUM));
    }
  }

  @OnEveryDevice
  void closingAnythingInUseIsSafe(Device device) throws Exception {
    List<Consumer<Round>> closers =
        List.of(
            round -> round.input.close(),
            round -> round.identity.close(),
            round -> round.plan.close(),
            round -> round.sums.close(),
            round -> round.scope.close(),
            round -> round.fork.close(),
            round -> round.parent.close());
    for (int i = 0; i < ROUNDS; i++) {
      for (Consumer<Round> closer : closers) {
        race(new Round(device), closer, i * 40_000L);
      }
    }
  }

  @OnEveryDevice
  void whatIsMadeDuringACloseIsFreedToo(Device device) throws Exception {
    for (int i = 0; i < 50; i++) {
      Device victim = device.fork();
      Semaphore started = new Semaphore(0);
      inParallel(
          4,
          thread -> {
            if (thread == 0) {
              started.acquireUninterruptibly(3);
              victim.close();
              assertEquals(0, victim.counters().bytesLive());
              return;
            }
            untilClosed(
                () -> {
                  started.release();
                  Scope scope = victim.scope();
                  victim.sort(victim.ints(100));
                  victim.fork().ints(100);
                  scope.close();
                  victim.ints(100);
                });
          });
    }
  }

  /** Two threads use, and two close. */
  private static void race(Round round, Consumer<Round> closer, long delayNanos) throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    inParallel(
        4,
        thread -> {
          if (thread < 2) {
            started.countDown();
            untilClosed(round::use);
          } else {
            while (started.getCount() > 0) {
              Thread.yield();
            }
            LockSupport.parkNanos(delayNanos);
            closer.accept(round);
          }
        });
    round.parent.close();
    assertEquals(0, round.parent.counters().bytesLive() + round.fork.counters().bytesLive());
  }

  private static void untilClosed(Runnable call) {
    assertFails(
        IllegalStateException.class,
        "is closed",
        () -> {
          while (true) {
            call.run();
          }
        });
  }
}

package io.upsweep.agent.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.agent.Loop;
import io.upsweep.agent.LoopCall;
import io.upsweep.agent.Report;
import io.upsweep.agent.Site;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;

/** The choice between the JDK and the GPU, under a clock that only the loops move. */
class LoopSiteTest {
  private static final int COUNT = 1 << 19;
  private static final long PREPARATION_NANOS = 500_000_000;

  private final LongAdder now = new LongAdder();
  private final FakeGpu gpu = new FakeGpu();
  private final LoopSite site =
      new LoopSite(
          new Site("site", LoopCall.SUM_LONGS, null, null), gpu, new Report(false), now::sum);

  private final class FakeGpu implements GpuLoop {
    long askedAt = -1;
    boolean wasCompiled;
    String reason;
    long bytesEach = 8;
    long nanosEach;
    boolean fails;
    int runs;
    long iterations;

    @Override
    public String refusal() {
      return askedAt < 0 ? null : reason;
    }

    @Override
    public boolean isTranslated() {
      askedAt = askedAt < 0 ? now.sum() : askedAt;
      return reason == null;
    }

    @Override
    public long bytesMoved(Loop loop) {
      return bytesEach * loop.count();
    }

    @Override
    public boolean isReady() {
      wasCompiled = true;
      return now.sum() - askedAt > PREPARATION_NANOS;
    }

    @Override
    public void getReady() {
      throw new AssertionError("the program must not wait");
    }

    @Override
    public OptionalLong run(Loop loop) {
      runs++;
      iterations += loop.count();
      now.add(nanosEach * loop.count());
      return fails ? OptionalLong.empty() : OptionalLong.of(sum(loop.from(), loop.to()));
    }
  }

  @Test
  void gpuTakesOverInTheMiddleOfALongFirstCall() {
    call(1, COUNT, 20_000);
    assertEquals(1, gpu.runs);
    assertTrue(gpu.iterations > 0.9 * COUNT && gpu.iterations < COUNT, "" + gpu.iterations);
  }

  @Test
  void repeatedCallsPayForTheGpuTogether() {
    call(3, COUNT, 100);
    assertEquals(-1, gpu.askedAt);
    call(20, COUNT, 100);
    long before = gpu.iterations;
    call(1, COUNT, 100);
    assertEquals(COUNT, gpu.iterations - before);
  }

  @Test
  void quickLoopIsSeldomTimedAndNeverTranslated() {
    assertTrue(call(1000, 8192, 10) <= 5);
    assertEquals(-1, gpu.askedAt);
    call(1, COUNT, 20_000);
    assertEquals(1, gpu.runs);
  }

  @Test
  void loopThatWouldCopyTooMuchIsNeverCompiled() {
    gpu.bytesEach = 10_000;
    call(10, COUNT, 200);
    assertTrue(gpu.askedAt >= 0);
    assertFalse(gpu.wasCompiled);
  }

  @Test
  void refusedLoopIsLeftAlone() {
    gpu.reason = "no";
    assertEquals(1, call(3, COUNT, 20_000));
    assertEquals(0, gpu.runs);
  }

  @Test
  void gpuThatLosesIsTriedEverMoreSeldom() {
    gpu.nanosEach = 20_000;
    call(250, 8192, 10_000);
    assertTrue(gpu.runs >= 2 && gpu.runs <= 5, "" + gpu.runs);
  }

  @Test
  void jdkFinishesWhatFailsOnTheGpu() {
    gpu.fails = true;
    call(2, COUNT, 20_000);
    assertEquals(1, gpu.runs);
  }

  /** Checks that each index counts once, and returns how many of the calls the site took. */
  private int call(int times, int count, long jdkNanosEach) {
    IntToLongFunction body =
        i -> {
          now.add(jdkNanosEach);
          return i;
        };
    Loop loop = new Loop(LoopCall.SUM_LONGS, body, new Object[0], null, -7, count - 7);
    int taken = 0;
    for (int i = 0; i < times; i++) {
      OptionalLong sum = site.run(loop);
      taken += sum.isPresent() ? 1 : 0;
      assertEquals(sum(loop.from(), loop.to()), sum.orElseGet(loop::runOnJdk));
    }
    return taken;
  }

  private static long sum(long from, long to) {
    return (to - from) * (from + to - 1) / 2;
  }
}

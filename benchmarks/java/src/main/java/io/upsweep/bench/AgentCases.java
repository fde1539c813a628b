package io.upsweep.bench;

import io.upsweep.bench.AgentProgram.Work;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** One program in two JVMs, of which one has the agent that UPSWEEP_AGENT names. */
final class AgentCases {
  /** In which the agent loads Upsweep and starts the GPU, and the JIT compiles both sides. */
  private static final Duration WARM_UP = Duration.ofMillis(500);

  /** A GPU is slow to start, and it takes some thirty prefixes to make loading Upsweep pay. */
  private static final Duration LONG_WARM_UP = Duration.ofMillis(1500);

  private static final String HEAP = "-Xmx2g";

  private AgentCases() {}

  static List<Case> onCpu() {
    return List.of(
        of(false, Work.SORT, 26), of(false, Work.PREFIX, 24), of(false, Work.SMALL_SORTS, 20));
  }

  static List<Case> onGpu() {
    return List.of(
        of(true, Work.PARALLEL_SORT, 26),
        of(true, Work.CHEAP_LOOPS, 22),
        of(true, Work.HEAVY_LOOP, 22));
  }

  private static Case of(boolean mayUseGpu, Work work, int exponent) {
    Duration warmUp = mayUseGpu || work == Work.PREFIX ? LONG_WARM_UP : WARM_UP;
    List<String> agent =
        List.of(
            HEAP,
            "-javaagent:" + System.getenv("UPSWEEP_AGENT"),
            "--enable-native-access=ALL-UNNAMED",
            "-Dupsweep.device=" + (mayUseGpu ? "auto" : "cpu"));
    return new Case(
        "floor",
        (mayUseGpu ? "agent, " : "cpu agent, ") + work.label,
        1 << exponent,
        (length, judge) -> {
          try (Jvm with = new Jvm(agent, work, length);
              Jvm without = new Jvm(List.of(HEAP), work, length)) {
            Contender ours = with.contender("Upsweep");
            Contender peer = without.contender(Contender.jdk("without the agent"));
            if (length == 1 << exponent) {
              repeat(ours, warmUp);
              repeat(peer, WARM_UP);
            }
            judge.accept(
                new Contest(ours, List.of(peer), () -> with.checksum() == without.checksum()));
          }
        });
  }

  private static void repeat(Contender contender, Duration time) {
    long end = System.nanoTime() + time.toNanos();
    while (System.nanoTime() < end) {
      contender.play();
    }
  }

  private static final class Jvm implements AutoCloseable {
    private final Process process;
    private final DataInputStream answers;

    Jvm(List<String> options, Work work, int length) {
      process = ChildJvm.start(options, AgentProgram.class, work.name(), Integer.toString(length));
      answers = new DataInputStream(process.getInputStream());
    }

    Contender contender(String name) {
      return new Contender(name, () -> ask(AgentProgram.RESET), () -> ask(AgentProgram.RUN));
    }

    int checksum() {
      return ask(AgentProgram.CHECKSUM);
    }

    @Override
    public void close() {
      process.destroy();
      process.onExit().join();
    }

    private int ask(char letter) {
      try {
        process.getOutputStream().write(letter);
        process.getOutputStream().flush();
        return answers.readInt();
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }
  }
}

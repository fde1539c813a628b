package io.upsweep.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The JMH benchmark behind every case. Its iterations go to the contenders in turns, which a JMH
 * fork for each could not do; each suite has a JVM of its own instead.
 */
@State(Scope.Thread)
public class Turns {
  private static final TimeValue TURN = TimeValue.milliseconds(8);

  /** JMH makes the instances, so this is the only way in. */
  private static volatile List<Contender> contenders;

  private int turn;
  private Contender current;

  /** Each contender's median, in microseconds, over {@code rounds} turns of at least one call. */
  static double[] mediansUs(List<Contender> all, int rounds) {
    contenders = all;
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote(Turns.class.getName()))
            .mode(Mode.SampleTime)
            .timeUnit(TimeUnit.MICROSECONDS)
            .forks(0)
            .syncIterations(false)
            .warmupIterations(0)
            .measurementIterations(rounds * all.size())
            .measurementTime(TURN)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    List<IterationResult> turns = new ArrayList<>();
    try {
      turns.addAll(new Runner(options).runSingle().getAggregatedResult().getIterationResults());
    } catch (RunnerException e) {
      throw new IllegalStateException(e);
    } finally {
      contenders = null;
    }
    return IntStream.range(0, all.size())
        .mapToDouble(
            contender ->
                IntStream.range(0, rounds)
                    .mapToObj(round -> turns.get(round * all.size() + contender))
                    .mapToDouble(turn -> turn.getPrimaryResult().getStatistics().getPercentile(50))
                    .sorted()
                    .toArray()[rounds / 2])
        .toArray();
  }

  @Setup(Level.Iteration)
  public void nextTurn() {
    current = contenders.get(turn++ % contenders.size());
  }

  @Setup(Level.Invocation)
  public void reset() {
    current.reset().run();
  }

  @Benchmark
  public void run() {
    current.run().run();
  }
}

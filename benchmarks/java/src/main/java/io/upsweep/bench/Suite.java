package io.upsweep.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The cases that share a JVM, whose device setting holds for the whole process. */
enum Suite {
  CPU(
      "cpu",
      SortCases::onCpu,
      SelectionCases::all,
      ScanCases::all,
      RelativeCases::onCpu,
      SpmvCases::all,
      HeapLambdaCases::onCpu,
      AgentCases::onCpu,
      HeapCases::tiny,
      () -> ServiceCases.all("cpu")),
  AUTO("auto", HeapCases::byDefault, HeapCases::patterned, () -> ServiceCases.all("auto")),
  GPU(
      "cuda",
      HeapCases::onGpu,
      CallCases::all,
      RelativeCases::onGpu,
      LambdaCases::onGpu,
      HeapLambdaCases::onGpu,
      AgentCases::onGpu,
      JobCases::all);

  private static final int REHEARSAL_LENGTH = 1 << 17;
  private static final Duration REHEARSAL = Duration.ofSeconds(2);
  private static final Duration REHEARSAL_PER_CASE = Duration.ofMillis(100);

  /** A case this short takes paths of its own, and is timed before the JIT could compile them. */
  private static final int TINY_LENGTH = 1 << 12;

  private static final Duration REHEARSAL_PER_TINY_CASE = Duration.ofMillis(25);

  /** A case whose round takes longer than this is steady enough for fewer of them. */
  private static final double SLOW_ROUND_US = 30_000;

  /** A peer that takes this long takes no turns: the better of two runs counts. */
  private static final double SLOW_PEER_US = 100_000;

  final String setting;
  private final List<Case> cases = new ArrayList<>();

  @SafeVarargs
  Suite(String setting, Supplier<List<Case>>... parts) {
    this.setting = setting;
    for (Supplier<List<Case>> part : parts) {
      cases.addAll(part.get());
    }
  }

  /** Takes a suite's name and a filter, and prints a {@link Row} for each selected case. */
  public static void main(String[] args) {
    List<Case> selected = valueOf(args[0]).select(Pattern.compile(args[1]));
    Set<Case> failed = new HashSet<>();
    if (valueOf(args[0]) == AUTO) {
      HeapCases.awaitGpu();
    }
    rehearse(selected, failed);
    for (Case each : selected) {
      attempt(each, failed, () -> measure(each));
    }
    System.exit(failed.isEmpty() ? 0 : 1);
  }

  boolean needsGpu() {
    return this != CPU;
  }

  List<Case> select(Pattern filter) {
    return cases.stream().filter(each -> filter.matcher(each.id()).find()).toList();
  }

  /** The first case with each label in each group. */
  static List<Case> kinds(List<Case> cases) {
    Set<String> labels = new HashSet<>();
    return cases.stream().filter(each -> labels.add(each.group() + each.label())).toList();
  }

  /** Runs every kind of case on a short input until the JIT has compiled ours and the peers. */
  private static void rehearse(List<Case> selected, Set<Case> failed) {
    List<Case> kinds = kinds(selected);
    Duration time = Collections.max(List.of(REHEARSAL.dividedBy(kinds.size()), REHEARSAL_PER_CASE));
    for (Case kind : kinds) {
      rehearse(kind, time, failed);
    }
    for (Case each : selected) {
      if (each.length() <= TINY_LENGTH) {
        rehearse(each, REHEARSAL_PER_TINY_CASE, failed);
      }
    }
  }

  private static void rehearse(Case played, Duration time, Set<Case> failed) {
    int length = Math.min(played.length(), REHEARSAL_LENGTH);
    attempt(played, failed, () -> played.setup().run(length, contest -> repeat(contest, time)));
  }

  static void repeat(Contest contest, Duration time) {
    List<Contender> all = contest.contenders();
    all.forEach(Contender::play); // the first call may start the GPU
    long end = System.nanoTime() + time.toNanos();
    while (System.nanoTime() < end) {
      all.forEach(Contender::play);
    }
  }

  private static void measure(Case measured) {
    if (measured.gauge() == null) {
      measured.setup().run(measured.length(), contest -> time(measured, contest));
      return;
    }
    try {
      System.out.println(measured.gauge().measure(measured.id()).line());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static void time(Case timed, Contest contest) {
    List<Contender> all = contest.contenders();
    double[] micros = contest.verify(); // also the warm-up at this length
    double round = Arrays.stream(micros).sum();
    List<Integer> again = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      if (i > 0 && micros[i] >= SLOW_PEER_US) {
        micros[i] = Math.min(micros[i], all.get(i).play());
      }
      if (i == 0 || micros[i] < SLOW_PEER_US) {
        again.add(i);
      }
    }
    double[] medians =
        Turns.mediansUs(again.stream().map(all::get).toList(), round > SLOW_ROUND_US ? 3 : 5);
    for (int i = 0; i < medians.length; i++) {
      micros[again.get(i)] = medians[i];
    }
    if (round < SLOW_PEER_US) {
      contest.verify(); // a plan keeps state between runs
    }
    int fastest = all.size() - 1;
    for (int peer = 1; peer < all.size(); peer++) {
      fastest = micros[peer] < micros[fastest] ? peer : fastest;
    }
    Row row =
        new Row(timed.id(), micros[fastest], micros[0], 0, all.get(fastest).name(), contest.note());
    System.out.println(row.line());
  }

  /** One failure costs only its own case. */
  private static void attempt(Case attempted, Set<Case> failed, Runnable work) {
    try {
      if (!failed.contains(attempted)) {
        work.run();
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      failed.add(attempted);
      System.err.println("FAILED " + attempted.id());
      e.printStackTrace();
    }
  }
}

package io.upsweep.bench;

import io.upsweep.lambda.Parallel;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Lambdas on heap arrays, copies counted, against parallel streams. */
final class HeapLambdaCases {
  private HeapLambdaCases() {}

  static List<Case> onCpu() {
    return List.of(
        new Case("floor", "CPU lambda squares", 1 << 16, HeapLambdaCases::squares),
        new Case("floor", "CPU lambda squares", 1 << 22, HeapLambdaCases::squares));
  }

  static List<Case> onGpu() {
    return List.of(
        new Case("floor", "heap lambda sin(cos(tan x))", 1 << 22, HeapLambdaCases::waves));
  }

  private static void squares(int n, Consumer<Contest> judge) {
    double[] in = new SplittableRandom(1).doubles(n).toArray();
    double[] ours = new double[n];
    double[] theirs = new double[n];
    judge.accept(
        contest(
            () -> Parallel.forEach(n, i -> ours[i] = in[i] * in[i]),
            () -> IntStream.range(0, n).parallel().forEach(i -> theirs[i] = in[i] * in[i]),
            ours,
            theirs,
            0));
  }

  private static void waves(int n, Consumer<Contest> judge) {
    double[] in = new SplittableRandom(1).doubles(n).toArray();
    double[] ours = new double[n];
    double[] theirs = new double[n];
    judge.accept(
        contest(
            () -> Parallel.forEach(n, i -> ours[i] = wave(in[i])),
            () -> IntStream.range(0, n).parallel().forEach(i -> theirs[i] = wave(in[i])),
            ours,
            theirs,
            1e-14));
  }

  private static double wave(double x) {
    return Math.sin(Math.cos(Math.tan(x)));
  }

  private static Contest contest(
      Runnable loop, Runnable stream, double[] ours, double[] theirs, double tolerance) {
    return new Contest(
        new Contender("Upsweep", loop),
        List.of(new Contender(Contender.jdk("parallel stream"), stream)),
        () ->
            IntStream.range(0, ours.length)
                .allMatch(i -> Math.abs(ours[i] - theirs[i]) <= tolerance));
  }
}

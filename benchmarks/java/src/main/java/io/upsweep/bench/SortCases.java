package io.upsweep.bench;

import io.upsweep.Upsweep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** {@code Upsweep.sort} on heap arrays beside {@code Arrays.parallelSort}. */
final class SortCases {
  private static final List<InPlace<?>> SORTS =
      List.of(
          sort(Element.INT, Upsweep::sort, Arrays::parallelSort),
          sort(Element.LONG, Upsweep::sort, Arrays::parallelSort),
          sort(Element.FLOAT, Upsweep::sort, Arrays::parallelSort),
          sort(Element.DOUBLE, Upsweep::sort, Arrays::parallelSort));

  private SortCases() {}

  static List<Case> onCpu() {
    List<Case> cases = new ArrayList<>();
    for (InPlace<?> sort : SORTS) {
      for (Input input : EnumSet.range(Input.UNIFORM, Input.DISTINCT)) {
        if (sort.type().isFloat() || (input != Input.NORMAL && input != Input.UNIT)) {
          add(cases, "cpu-sort", "sort", sort, input, 15, 18, 22, 26);
        }
      }
      for (Input input : EnumSet.range(Input.SORTED, Input.EQUAL)) {
        add(cases, "floor", "cpu sort", sort, input, 15, 20, 24);
      }
    }
    return cases;
  }

  private static <A> InPlace<A> sort(Element<A> type, Consumer<A> ours, Consumer<A> jdk) {
    return new InPlace<>(type, ours, Map.of(Contender.jdk("parallelSort"), jdk));
  }

  private static <A> void add(
      List<Case> cases, String group, String verb, InPlace<A> sort, Input input, int... exponents) {
    String label = verb + " " + sort.type().label() + " " + input.label();
    Case.Setup setup =
        (length, judge) -> judge.accept(sort.on(sort.type().generate(input, length)));
    for (int exponent : exponents) {
      cases.add(new Case(group, label, 1 << exponent, setup));
    }
  }
}

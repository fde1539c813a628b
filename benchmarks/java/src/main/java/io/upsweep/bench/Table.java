package io.upsweep.bench;

import static java.util.Map.entry;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints each row as it comes, so that an interrupted run keeps its figures, then a summary. */
final class Table {
  /** The geometric mean of its ratios that each group aims at. */
  private static final Map<String, Double> TARGETS =
      Map.ofEntries(
          entry("sort-keys-32", 2.0),
          entry("sort-keys-64", 3.0),
          entry("sort-pairs-32", 1.4),
          entry("sort-pairs-64", 2.0),
          entry("sort-small", 2.5),
          entry("segmented-sort", 3.0),
          entry("top-k", 12.0),
          entry("scan-large", 1.15),
          entry("scan-small", 1.3),
          entry("scan-segmented", 1.4),
          entry("segmented-reduce", 4.0),
          entry("compact", 1.15),
          entry("spmv", 1.6),
          entry("spmv-few-values", 2.5),
          entry("heap-sort", 3.5),
          entry("heap-sort-jdk", 10.0),
          entry("heap-scan", 5.0),
          entry("heap-any-size", 2.0),
          entry("streamed-sort", 3.0),
          entry("lambda", 1.0),
          entry("jobs", 2.0),
          entry("cpu-sort", 3.0),
          entry("cpu-scan-spmv", 1.5));

  private static final String LAYOUT = "%-15s %-48s %-24s %11s %11s %6s %8s  %s";

  private final PrintStream screen;
  private final PrintStream tsv;
  private final Map<String, List<Row>> groups = new LinkedHashMap<>();

  Table(PrintStream screen, PrintStream tsv) {
    this.screen = screen;
    this.tsv = tsv;
    print("group", "case", "peer", "peer_us", "ours_us", "ratio", "copy_us", "");
    tsv.println("group\tcase\tpeer\tpeer_us\tours_us\tratio");
  }

  static String format(String layout, Object... values) {
    return String.format(Locale.ROOT, layout, values);
  }

  void add(Row row) {
    groups.computeIfAbsent(row.group(), group -> new ArrayList<>()).add(row);
    print(
        row.group(),
        row.name(),
        row.peer(),
        format("%.1f", row.peerUs()),
        format("%.1f", row.oursUs()),
        format("%.2f", row.ratio()),
        row.floorUs() > 0 ? format("%.1f", row.floorUs()) : "",
        (row.loses() ? "LOSES " : "") + row.note());
    tsv.println(
        format(
            "%s\t%s\t%s\t%.2f\t%.2f\t%.3f",
            row.group(), row.name(), row.peer(), row.peerUs(), row.oursUs(), row.ratio()));
  }

  void summarize() {
    screen.println("-".repeat(130));
    groups.forEach(
        (group, rows) -> {
          summarize(group, "all", rows);
          List<Row> uniform = rows.stream().filter(row -> row.id().contains(" uniform ")).toList();
          if (group.contains("sort") && !uniform.isEmpty() && uniform.size() < rows.size()) {
            summarize(group, "uniform", uniform);
          }
        });
  }

  private void summarize(String group, String which, List<Row> rows) {
    double mean =
        Math.exp(rows.stream().mapToDouble(row -> Math.log(row.ratio())).sum() / rows.size());
    Row worst = Collections.min(rows, Comparator.comparingDouble(Row::ratio));
    long losses = rows.stream().filter(Row::loses).count();
    Double target = TARGETS.get(group);
    boolean met = losses == 0 && (target == null || mean >= target);
    print(
        group,
        format("%s: geometric mean of %d, %d below 0.95", which, rows.size(), losses),
        (target == null ? "floor 0.95" : "target " + target) + (met ? " met" : " MISSED"),
        "",
        "",
        format("%.2f", mean),
        "",
        format("worst %.2f: %s", worst.ratio(), worst.name()));
  }

  private void print(Object... cells) {
    screen.println(format(LAYOUT, cells).stripTrailing());
  }
}

package io.upsweep.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints each row as it comes, so that an interrupted run keeps its figures, then a summary. */
final class Table {
  private static final String LAYOUT = "%-15s %-48s %-24s %11s %11s %6s %8s  %s";

  private final PrintStream screen;
  private final PrintStream tsv;
  private final Map<String, List<Row>> groups = new LinkedHashMap<>();

  Table(PrintStream screen, PrintStream tsv) {
    this.screen = screen;
    this.tsv = tsv;
    print("group", "case", "peer", "peer_us", "ours_us", "ratio", "copy_us", "");
    tsv.println(Row.TSV_HEADER);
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
    tsv.println(row.toTsv());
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
    Score score = Score.of(rows);
    double target = Group.named(group).map(Group::target).orElse(0.0);
    print(
        group,
        format("%s: geometric mean of %d, %d below 0.95", which, score.cases(), score.losses()),
        (target == 0 ? "floor 0.95" : "target " + target)
            + (score.meets(target) ? " met" : " MISSED"),
        "",
        "",
        format("%.2f", score.mean()),
        "",
        format("worst %.2f: %s", score.worst().ratio(), score.worst().name()));
  }

  private void print(Object... cells) {
    screen.println(format(LAYOUT, cells).stripTrailing());
  }
}

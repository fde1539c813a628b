package io.upsweep.bench;

import static io.upsweep.bench.Table.format;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sums up runs for the manual: draws the chart, and prints the table of groups as Markdown. Its
 * arguments are the chart's file, and then one or more ratios.tsv.
 */
public final class Overview {
  private Overview() {}

  public static void main(String[] args) throws IOException {
    Map<Group, Score> scores = read(Arrays.stream(args).skip(1).map(Path::of).toList());
    Files.writeString(Path.of(args[0]), Chart.of(scores));
    System.out.print(markdown(scores));
  }

  /** Of a case that is in several files, the last counts. Every group must have been run. */
  static Map<Group, Score> read(List<Path> files) throws IOException {
    Map<String, Row> rows = new HashMap<>();
    for (Path file : files) {
      List<String> lines = Files.readAllLines(file);
      if (lines.indexOf(Row.TSV_HEADER) != 0) {
        throw new IOException(file + " is not a ratios.tsv");
      }
      lines.stream().skip(1).map(Row::fromTsv).forEach(row -> rows.put(row.id(), row));
    }
    Map<Group, Score> scores = new LinkedHashMap<>();
    for (Group group : Group.ALL) {
      List<Row> own =
          rows.values().stream().filter(row -> row.group().equals(group.name())).toList();
      if (own.isEmpty()) {
        throw new IOException("the group " + group.name() + " is in none of " + files);
      }
      scores.put(group, Score.of(own));
    }
    return scores;
  }

  static String markdown(Map<Group, Score> scores) {
    StringBuilder table = new StringBuilder();
    table.append("| Group | Peer | Cases | Geometric mean | Lowest | Target |\n");
    table.append("|---|---|--:|--:|--:|--:|\n");
    scores.forEach(
        (group, score) ->
            table.append(
                format(
                    "| `%s` | %s | %d | %.2f | %.2f | %s |\n",
                    group.name(),
                    group.peer(),
                    score.cases(),
                    score.mean(),
                    score.worst().ratio(),
                    group.target() + (score.meets(group.target()) ? "" : ", missed"))));
    return table.toString();
  }
}

package io.upsweep.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private final ByteArrayOutputStream tsv = new ByteArrayOutputStream();
  private final Table table = new Table(new PrintStream(screen), new PrintStream(tsv));

  private static Row row(String id, double peerUs, double oursUs) {
    return new Row(id, peerUs, oursUs, 0, "CUB", "");
  }

  private List<String> summary() {
    table.summarize();
    return screen.toString().lines().dropWhile(line -> !line.startsWith("---")).skip(1).toList();
  }

  @Test
  void readsRowsAsTheCppProgramPrintsThem() {
    String line = "scan-large/scan int 2^24\t72.00\t60.00\t1.200\t55.00\tCUB scan\t";
    assertTrue(Row.isRow(line));
    assertFalse(Row.isRow("# case\tpeer_us\tours_us\tratio\tfloor_us\tpeer\tnote"));
    Row row = Row.parse(line);
    assertEquals(new Row("scan-large/scan int 2^24", 72, 60, 55, "CUB scan", ""), row);
    assertEquals(row, Row.parse(row.line()));
  }

  @Test
  void writesRatiosAsTabSeparatedColumns() {
    table.add(row("compact/half", 30, 20));
    assertEquals(
        List.of(
            "group\tcase\tpeer\tpeer_us\tours_us\tratio",
            "compact\thalf\tCUB\t30.00\t20.00\t1.500"),
        tsv.toString().lines().toList());
  }

  @Test
  void summarizesEachGroupAndItsUniformSorts() {
    table.add(row("sort-keys-32/sort int uniform 2^20", 15, 10));
    table.add(row("sort-keys-32/sort int zipf 2^20", 60, 10));
    assertLinesMatch(
        List.of(
            "sort-keys-32 +all: .* target 2.0 met +3.00 +worst 1.50: sort int uniform 2.20",
            "sort-keys-32 +uniform: .* target 2.0 MISSED +1.50 .*"),
        summary());
  }

  @Test
  void oneLosingCaseMissesTheTargetUnlessItIsWithinNanoseconds() {
    table.add(row("compact/fast", 90, 10));
    table.add(row("compact/slow", 9, 10));
    table.add(row("floor/tiny", 0.05, 0.07));
    assertLinesMatch(List.of("compact .* 1 below .* MISSED .*", "floor .* met .*"), summary());
  }

  @Test
  void callFromJavaTakesThePeerOfItsTwin() {
    assertEquals(
        new Row("floor/Java scan", 15, 11.5, 0, "CUB", "+1.5 us over C++"),
        row("floor/Java scan", 11.5, 11.5).beside(row("scan-small/scan", 15, 10)));
  }
}

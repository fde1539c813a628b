package io.upsweep.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xml.sax.InputSource;

class OverviewTest {
  @TempDir Path folder;

  private static Row row(String id, double ratio) {
    return new Row(id, 10 * ratio, 10, 0, "CUB", "");
  }

  /** Returns the file that a run with these rows writes. */
  private Path run(List<Row> rows) throws IOException {
    Path file = Files.createTempFile(folder, "ratios", ".tsv");
    try (PrintStream tsv = new PrintStream(file.toFile())) {
      rows.forEach(new Table(new PrintStream(OutputStream.nullOutputStream()), tsv)::add);
    }
    return file;
  }

  /** Every group has a case of ratio 2, but the first one's are then run again. */
  private Map<Group, Score> scores(double one, double other) throws IOException {
    return Overview.read(
        List.of(
            run(Group.ALL.stream().map(group -> row(group.name() + "/one", 2)).toList()),
            run(List.of(row("sort-keys-32/one", one), row("sort-keys-32/other", other)))));
  }

  private static String find(String svg, String path) throws XPathExpressionException {
    return XPathFactory.newInstance()
        .newXPath()
        .evaluate(path, new InputSource(new StringReader(svg)));
  }

  @Test
  void tabulatesTheLatestRunOfEachCase() throws IOException {
    List<String> lines = Overview.markdown(scores(1.5, 6)).lines().toList();
    assertEquals(2 + Group.ALL.size(), lines.size());
    assertEquals("| `sort-keys-32` | CUB radix sort | 2 | 3.00 | 1.50 | 2.0 |", lines.get(2));
    assertEquals(
        "| `sort-keys-64` | CUB radix sort | 1 | 2.00 | 2.00 | 3.0, missed |", lines.get(3));
  }

  @Test
  void drawsTheMeanAndTheLowestCaseToScale() throws IOException, XPathExpressionException {
    String svg = Chart.of(scores(2, 8));
    String bar = "/*/*[name()='rect'][1]";
    assertEquals("4.0×", find(svg, bar + "/following-sibling::*[name()='text']"));
    assertEquals(
        Double.parseDouble(find(svg, "/*/*[.='4×']/@x")),
        Double.parseDouble(find(svg, bar + "/@x + " + bar + "/@width")));
    assertEquals(find(svg, "/*/*[.='2×']/@x"), find(svg, "/*/*[name()='circle']/@cx"));
  }

  @Test
  void drawsALossLeftOfTheAxis() throws IOException, XPathExpressionException {
    String svg = Chart.of(scores(0.9, 0.9));
    assertEquals("true", find(svg, "/*/*[name()='rect'][1]/@x < /*/*[.='1×']/@x"));
  }

  @Test
  void refusesAPartialRunAndOtherFiles() throws IOException {
    List<Path> partial = List.of(run(List.of(row("sort-keys-32/one", 2))));
    String message = assertThrows(IOException.class, () -> Overview.read(partial)).getMessage();
    assertTrue(message.contains("sort-keys-64"), message);
    List<Path> log = List.of(Files.writeString(folder.resolve("bench.log"), "No GPU\n"));
    message = assertThrows(IOException.class, () -> Overview.read(log)).getMessage();
    assertTrue(message.endsWith("bench.log is not a ratios.tsv"), message);
  }
}

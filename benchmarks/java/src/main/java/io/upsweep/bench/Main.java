package io.upsweep.bench;

import io.upsweep.Device;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Runs the C++ and the Java benchmarks, prints one table and writes ratios.tsv. Its arguments are
 * the C++ program and a regular expression on "group/case".
 */
public final class Main {
  private final String cppProgram;
  private final Pattern filter;

  /** The names of the C++ cases that selected Java cases need, by the Java cases' IDs. */
  private final Map<String, String> twins = new HashMap<>();

  private boolean failed;

  private Main(String cppProgram, Pattern filter) {
    this.cppProgram = cppProgram;
    this.filter = filter;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    try {
      Main main = new Main(args[0], Pattern.compile(args.length > 1 ? args[1] : ""));
      main.run();
      System.exit(main.failed ? 1 : 0);
    } catch (PatternSyntaxException e) {
      System.err.println("The filter is not a regular expression: " + e.getMessage());
      System.exit(2);
    }
  }

  private void run() throws IOException, InterruptedException {
    List<String> cppCases = selectCppCases();
    List<Suite> suites =
        Arrays.stream(Suite.values()).filter(suite -> !suite.select(filter).isEmpty()).toList();
    if (cppCases.isEmpty() && suites.isEmpty()) {
      fail("no benchmark matches '" + filter + "'");
      return;
    }
    if (!describeMachine()) {
      List<String> leftOut = new ArrayList<>(cppCases);
      suites.stream()
          .filter(Suite::needsGpu)
          .forEach(suite -> suite.select(filter).forEach(each -> leftOut.add(each.id())));
      reportLeftOut(leftOut);
      cppCases = List.of();
      suites = suites.stream().filter(suite -> !suite.needsGpu()).toList();
    }
    if (!cppCases.isEmpty() || !suites.isEmpty()) {
      tabulate(cppCases, suites);
    }
  }

  /** The IDs of the C++ cases that match the filter, and of the twins of Java cases that do. */
  private List<String> selectCppCases() throws IOException, InterruptedException {
    for (Suite suite : Suite.values()) {
      suite.select(filter).stream()
          .filter(each -> each.twin() != null)
          .forEach(each -> twins.put(each.id(), each.twin()));
    }
    List<String> ids = new ArrayList<>();
    execute(List.of(cppProgram, "--list"), ids::add);
    twins.values().stream()
        .filter(twin -> !ids.contains(twin))
        .forEach(twin -> fail("there is no C++ case '" + twin + "'"));
    return ids.stream().filter(id -> matches(id) || twins.containsValue(id)).toList();
  }

  /** Returns whether there is a GPU. */
  private static boolean describeMachine() {
    try (Device device = Device.best()) {
      System.out.printf(
          "%s; %d cores; JDK %s%n",
          device.isGpu() ? device.name() : "No GPU",
          Runtime.getRuntime().availableProcessors(),
          Runtime.version());
      return device.isGpu();
    }
  }

  private void reportLeftOut(List<String> ids) {
    List<String> groups = ids.stream().filter(this::matches).map(id -> id.split("/")[0]).toList();
    if (!groups.isEmpty()) {
      System.out.printf(
          "Left out %d cases that need a GPU, of %s%n",
          groups.size(), String.join(", ", groups.stream().distinct().toList()));
    }
  }

  private void tabulate(List<String> cppCases, List<Suite> suites)
      throws IOException, InterruptedException {
    try (PrintStream tsv = new PrintStream("ratios.tsv")) {
      Table table = new Table(System.out, tsv);
      Map<String, Row> cppRows = new HashMap<>();
      if (!cppCases.isEmpty()) {
        List<String> command = new ArrayList<>(List.of(cppProgram, "--exact"));
        command.addAll(cppCases);
        readRows(
            command,
            row -> {
              cppRows.put(row.id(), row);
              if (matches(row.id())) {
                table.add(row);
              }
            });
      }
      for (Suite suite : suites) {
        readRows(
            javaCommand(suite),
            row -> {
              String twin = twins.get(row.id());
              if (twin == null) {
                table.add(row);
              } else if (cppRows.containsKey(twin)) { // else it has been reported as failed
                table.add(row.beside(cppRows.get(twin)));
              }
            });
      }
      table.summarize();
      if (tsv.checkError()) {
        fail("could not write ratios.tsv");
      }
    }
  }

  private List<String> javaCommand(Suite suite) {
    List<String> options = new ArrayList<>();
    if (Runtime.version().feature() >= 23) {
      options.add("--sun-misc-unsafe-memory-access=allow"); // for JMH
    }
    options.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            // The JDK's sorts allocate, and must not pay for touching new pages.
            "-XX:InitialRAMPercentage=10",
            "-XX:MaxRAMPercentage=75",
            "-XX:MaxHeapFreeRatio=100",
            "-XX:+AlwaysPreTouch",
            "-Dupsweep.device=" + suite.setting,
            "-Djava.library.path=" + Path.of(cppProgram).toAbsolutePath().getParent()));
    return ChildJvm.command(options, Suite.class, suite.name(), filter.pattern());
  }

  /** Other output, such as a warning of the JVM, goes on to the user. */
  private void readRows(List<String> command, Consumer<Row> rows)
      throws IOException, InterruptedException {
    execute(
        command,
        line -> {
          if (Row.isRow(line)) {
            rows.accept(Row.parse(line));
          } else if (!line.startsWith("# ")) {
            System.err.println(line);
          }
        });
  }

  private void execute(List<String> command, Consumer<String> lines)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (BufferedReader output = process.inputReader()) {
      output.lines().forEach(lines);
      if (process.waitFor() != 0) {
        fail(Path.of(command.get(0)).getFileName() + " ended with status " + process.exitValue());
      }
    } finally {
      process.destroy();
    }
  }

  private boolean matches(String id) {
    return filter.matcher(id).find();
  }

  private void fail(String reason) {
    System.err.println("FAILED: " + reason);
    failed = true;
  }
}

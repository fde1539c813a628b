package io.upsweep.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.Device;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import ordinary.Loops;
import ordinary.Sorts;
import ordinary.Steps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs programs in new JVMs under the agent's jar, which UPSWEEP_AGENT names. */
class AgentTest {
  private static final String AGENT = "-javaagent:" + System.getenv("UPSWEEP_AGENT");
  private static final String OFFLOADED = " offloaded";

  @TempDir Path folder;

  private record Output(String out, String err) {
    /** The report's entries for the sites whose name has these words, each with its outcomes. */
    List<String> sites(String words) {
      return List.of(err.split("\n  (?=\\S)")).stream()
          .filter(entry -> entry.lines().findFirst().orElse("").contains(words))
          .toList();
    }

    void assertSites(int count, String words, String outcome) {
      assertEquals(count, sites(words).size(), err);
      for (String entry : sites(words)) {
        assertTrue(entry.contains(outcome), entry);
        assertEquals(outcome.equals(OFFLOADED), !entry.contains("left to the JDK"), entry);
      }
    }
  }

  @Test
  void sortsAndPrefixesGiveTheJdksResultsAndExceptions() throws Exception {
    Output output = run(Sorts.class, List.of(AGENT + "=always,report"));
    assertEquals(run(Sorts.class, List.of()).out, output.out);
    output.assertSites(28, "Sorts.sort(", OFFLOADED);
    output.assertSites(8, "Sorts.prefix(", OFFLOADED);
    output.assertSites(4, "Sorts.unmatched(", "always left to the JDK: its function is");
    assertTrue(output.err.contains("a prefix of doubles"), output.err);
  }

  @Test
  void loopsGiveTheJdksResultsAndExceptions() throws Exception {
    boolean hasGpu;
    try (Device best = Device.best()) {
      hasGpu = best.isGpu();
    }
    String taken =
        hasGpu ? OFFLOADED : "cpu".equals(System.getenv("UPSWEEP_DEVICE")) ? "cpu" : "no GPU";
    String expected = run(Loops.class, List.of()).out;
    Output output = run(Loops.class, List.of(AGENT + "=always,report"));
    assertEquals(expected, output.out);
    output.assertSites(12, "Loops.taken", taken);
    output.assertSites(2, "Loops.fails", hasGpu ? "an iteration throws" : taken);
    output.assertSites(1, "Loops.inexact", "Math.sin");
    output.assertSites(1, "Loops.stray", "other than that of its index");
    output.assertSites(5, "Loops.unmatched", "it is not one expression");

    output = run(Loops.class, List.of(AGENT + "=always,report,inexact-math"));
    assertEquals(expected, output.out);
    output.assertSites(1, "Loops.inexact", taken);

    // Beside a GPU, the agent now runs them on the JDK's threads, to time them.
    output = run(Loops.class, List.of(AGENT + "=report"));
    assertEquals(expected, output.out);
    output.assertSites(2, "Loops.fails", "1 left to the JDK");
  }

  @Test
  void loadsUpsweepOnlyOnceThatPays() throws Exception {
    Output output = run(Steps.class, List.of(AGENT + "=report"), "small", "natives", "many");
    assertEquals("small: true\nnatives: false\nmany: true\n", output.out);
    String sorts = output.sites("Arrays.sort at ordinary.Steps.sorts(Steps.java:").get(0);
    for (String outcome : List.of("1 left to the JDK: fewer than 4096", "too little", OFFLOADED)) {
      assertTrue(sorts.contains(outcome), sorts);
    }
  }

  @Test
  void firstCallIsTakenIfItIsLongEnough() throws Exception {
    Output output = run(Steps.class, List.of(AGENT + "=report"), "large");
    assertEquals("large: true\n", output.out);
    output.assertSites(1, "Arrays.sort", OFFLOADED);
  }

  @Test
  void isSilentAndHidesItsLibraries() throws Exception {
    assertEquals(
        new Output("small: true\nsees libraries: false\n", ""),
        run(Steps.class, List.of(AGENT, AGENT + "=report"), "small", "sees libraries"));
  }

  @Test
  void leavesLoggingToTheProgram() throws Exception {
    List<String> options = List.of(AGENT + "=report", "-Dupsweep.device=auto");
    Output output = run(Steps.class, options, "large", "sets up logging");
    assertEquals("large: true\nsets up logging: true\n", output.out);
    assertTrue(output.err.contains("\n  Upsweep runs on "), output.err);
  }

  @Test
  void troubleLeavesTheJdksCodeRunning() throws Exception {
    List<String> noNatives =
        List.of(AGENT + "=always,report", "-Dupsweep.tmpdir=" + folder.resolve("none"));
    Output output = run(Steps.class, noNatives, "small", "isolated");
    assertEquals("small: true\nisolated: true\n", output.out);
    output.assertSites(1, "Arrays.sort", "native library cannot load");
    assertTrue(output.err.contains("its class loader hides the agent"), output.err);

    output = run(Steps.class, List.of(AGENT + "=always,report", "-Dupsweep.device=gpu"), "small");
    assertEquals("small: true\n", output.out);
    output.assertSites(1, "Arrays.sort", "'gpu' is none of");

    output = run(Steps.class, List.of(AGENT + "=raport"), "small");
    assertEquals("small: true\n", output.out);
    assertTrue(output.err.startsWith("upsweep-agent is off: 'raport'"), output.err);
  }

  @Test
  void servesNamedModulesAndOldClassFiles() throws Exception {
    Path main =
        Files.writeString(
            folder.resolve("Main.java"),
            """
            package app;
            public class Main {
              public static void main(String[] args) {
                int[] a = {3, 1, 2};
                java.util.Arrays.sort(a);
                System.out.print(a[0] + "" + a[2]);
              }
            }
            """);
    Path info = Files.writeString(folder.resolve("module-info.java"), "module app {}");
    Path classes = folder.resolve("classes");
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertEquals(
        0,
        javac.run(
            System.out,
            System.err,
            "-XDstringConcat=inline",
            "-d",
            "" + classes,
            "" + main,
            "" + info));
    Path file = classes.resolve("app/Main.class");
    byte[] ofJava5 = Files.readAllBytes(file);
    ofJava5[7] = 49;
    Files.write(file, ofJava5);

    Output output =
        java(List.of(AGENT + "=always,report", "-p", "" + classes, "-m", "app/app.Main"));
    assertEquals("13", output.out);
    output.assertSites(1, "app.Main.main", OFFLOADED);
    assertFalse(output.err.contains("WARNING"), output.err);
  }

  private Output run(Class<?> program, List<String> options, String... steps) throws Exception {
    Path classes = Path.of(program.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("-cp", classes.toString(), program.getName()));
    arguments.addAll(List.of(steps));
    return java(arguments);
  }

  private Output java(List<String> arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
    command.addAll(arguments);
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    Process child =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      assertTrue(child.waitFor(2, TimeUnit.MINUTES), "it hangs");
    } finally {
      child.destroyForcibly();
    }
    assertEquals(0, child.exitValue(), Files.readString(err));
    return new Output(Files.readString(out), Files.readString(err));
  }
}

package io.upsweep;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a program in a new JVM, with no device setting. */
final class Jvm {
  private Jvm() {}

  /** Arguments that start with a dash are for the JVM. Returns the output of a clean exit. */
  static String run(
      Class<?> program, Path folder, Map<String, String> environment, String... arguments) {
    try {
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      if (!List.of(arguments).contains("--illegal-native-access=deny")) {
        command.add("--enable-native-access=ALL-UNNAMED");
      }
      command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp"));
      command.add(Child.locationOf(Upsweep.class) + File.pathSeparator + Child.locationOf(program));
      Stream.of(arguments).filter(argument -> argument.startsWith("-")).forEach(command::add);
      command.add(program.getName());
      Stream.of(arguments).filter(argument -> !argument.startsWith("-")).forEach(command::add);

      Path log = Files.createTempFile(folder, "child", ".log");
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.environment().remove("UPSWEEP_DEVICE");
      builder.environment().putAll(environment);
      Process child = builder.start();
      boolean ended = child.waitFor(1, TimeUnit.MINUTES);
      child.destroyForcibly();
      String output = Files.readString(log);
      assertTrue(ended && child.exitValue() == 0, output);
      return output;
    } catch (IOException | URISyntaxException | InterruptedException error) {
      throw new AssertionError(error);
    }
  }

  static void assertHas(String output, String... parts) {
    for (String part : parts) {
      assertTrue(output.contains(part), () -> "'" + part + "' is missing from:\n" + output);
    }
  }
}

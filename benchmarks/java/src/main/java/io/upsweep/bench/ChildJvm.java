package io.upsweep.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Further JVMs, with this one's JDK and class path. */
final class ChildJvm {
  private ChildJvm() {}

  static List<String> command(List<String> options, Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Its errors go to this JVM's. */
  static Process start(List<String> options, Class<?> main, String... arguments) {
    try {
      return new ProcessBuilder(command(options, main, arguments))
          .redirectError(ProcessBuilder.Redirect.INHERIT)
          .start();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}

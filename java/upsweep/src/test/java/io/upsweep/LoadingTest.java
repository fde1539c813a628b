package io.upsweep;

import static io.upsweep.Fixtures.inParallel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;

/** Loading the natives, the device setting and exiting, each in a new JVM. */
@Tag("large")
class LoadingTest {
  private static final Map<String, String> NO_GPU = Map.of("CUDA_VISIBLE_DEVICES", "");
  private static final String DENY = "--illegal-native-access=deny";

  @TempDir Path folder;

  @Test
  void theNativesLoadOnlyOnceTheyPay() {
    assertHas(
        run(Map.of(), "tiny", "small", "copies", "many", "copies"),
        "tiny: true\nsmall: true\ncopies: 0\nmany: true\ncopies: 1");
  }

  @Test
  void eightJvmsLoadAtOnceAndLeaveNothingBehind() throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("a b"));
    inParallel(
        8,
        thread ->
            assertHas(
                run(NO_GPU, "-Djava.io.tmpdir=" + temporary, "device", "copies"),
                "device: CPU",
                "copies: 1"));
    assertArrayEquals(new String[0], temporary.toFile().list());
  }

  @Test
  void anInterruptedThreadLoadsAndStaysInterrupted() {
    assertHas(run(Map.of(), "interrupted", "copies"), "interrupted: true", "copies: 1");
  }

  @Test
  void fourClassLoadersEachGetTheirOwn() {
    assertHas(run(Map.of(), "loaders", "copies"), "loaders: true", "copies: 4");
  }

  @Test
  void anUnusableFolderNamesTheSettingAndOneLinersStillWork() {
    assertHas(
        run(
            Map.of(),
            "-Dupsweep.tmpdir=" + folder.resolve("missing"),
            "large",
            "device",
            "diagnostics"),
        "large: true",
        "device: io.upsweep.DeviceUnavailableException",
        "noexec, name another with -Dupsweep.tmpdir",
        "one-liners use plain Java");
  }

  @Test
  void anotherPlatformIsNamed() {
    assertHas(
        run(Map.of(), "-Dos.arch=riscv64", "large", "device"), "large: true", "Linux on riscv64");
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_24)
  void deniedNativeAccessNamesTheFlagAndOneLinersStillWork() {
    assertHas(
        run(Map.of(), DENY, "large", "device"),
        "large: true",
        "WARNING: Upsweep's one-liners use plain Java",
        "device: io.upsweep.DeviceUnavailableException",
        "start Java with --enable-native-access=ALL-UNNAMED");
  }

  @Test
  void withoutAGpuTheReasonIsThereOnRequest() {
    String output = run(NO_GPU, "gpu", "device", "diagnostics");
    assertHas(output, "gpu: true", "device: CPU", "device setting: auto", "GPU: none: no ");
    assertFalse(output.contains("WARNING"), output);
  }

  @Test
  void demandingAMissingGpuIsAnError() {
    String refusal = ": io.upsweep.DeviceUnavailableException: the device setting demands cuda";
    assertHas(
        run(NO_GPU, "-Dupsweep.device=cuda", "tiny", "device"),
        "tiny" + refusal,
        "device" + refusal);
  }

  @Test
  void thePropertyOverridesTheEnvironment() {
    assertHas(
        run(
            Map.of("UPSWEEP_DEVICE", "cuda"),
            "-Dupsweep.device=CPU",
            "large",
            "device",
            "diagnostics"),
        "large: true",
        "device: CPU",
        "GPU: none: the device setting is cpu");
  }

  @Test
  void aBadSettingIsNamedEachTime() {
    String refusal =
        ": java.lang.IllegalArgumentException: UPSWEEP_DEVICE or upsweep.device: 'gpu'";
    assertHas(
        run(Map.of("UPSWEEP_DEVICE", "gpu"), "tiny", "device", "large"),
        "tiny" + refusal,
        "device" + refusal,
        "large" + refusal);
  }

  @Test
  void exitsCleanlyWhileTheGpuStarts() {
    assertHas(run(Map.of(), "large"), "large: true");
  }

  @Test
  void largeSortsMoveToTheGpuIfThereIsOne() {
    String output = run(Map.of(), "gpu", "diagnostics");
    try (Device best = Device.best()) {
      assertHas(output, "gpu: true", best.isGpu() ? "GPU: " + best.name() + "; 2 calls" : "GPU: ");
    }
  }

  @Test
  void passesTheChecksOfJni() {
    String output = run(Map.of(), "-Xcheck:jni", "large", "device", "diagnostics");
    assertHas(output, "large: true");
    assertFalse(output.toLowerCase(Locale.ROOT).contains("warning"), output);
  }

  private static void assertHas(String output, String... parts) {
    for (String part : parts) {
      assertTrue(output.contains(part), () -> "'" + part + "' is missing from:\n" + output);
    }
  }

  /** Arguments that start with a dash are for the JVM, and the others steps of {@link Child}. */
  private String run(Map<String, String> environment, String... arguments) {
    try {
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      if (!List.of(arguments).contains(DENY)) {
        command.add("--enable-native-access=ALL-UNNAMED");
      }
      command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp"));
      command.add(
          Child.locationOf(Upsweep.class) + File.pathSeparator + Child.locationOf(Child.class));
      Stream.of(arguments).filter(argument -> argument.startsWith("-")).forEach(command::add);
      command.add(Child.class.getName());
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
}

package io.upsweep;

import static io.upsweep.Fixtures.inParallel;
import static io.upsweep.Jvm.assertHas;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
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

  /** Arguments that start with a dash are for the JVM, and the others steps of {@link Child}. */
  private String run(Map<String, String> environment, String... arguments) {
    return Jvm.run(Child.class, folder, environment, arguments);
  }
}

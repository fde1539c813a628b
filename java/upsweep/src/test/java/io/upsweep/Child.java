package io.upsweep;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** The program that {@link LoadingTest} runs in new JVMs. Each argument is a step. */
final class Child {
  private Child() {}

  public static void main(String[] steps) throws Exception {
    for (String step : steps) {
      try {
        System.out.println(step + ": " + run(step));
      } catch (UpsweepException | IllegalArgumentException refusal) {
        System.out.println(step + ": " + refusal);
      }
    }
  }

  static Path locationOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static Object run(String step) throws Exception {
    return switch (step) {
      case "tiny" -> sorts(10);
      case "small" -> sorts(1 << 12);
      case "many" -> IntStream.range(0, 300).allMatch(i -> sorts(1 << 12));
      case "large" -> sorts(1 << 22);
      case "interrupted" -> sortsWhileInterrupted();
      case "gpu" -> sortsUntilTheGpuTakesOver();
      case "device" -> nameOfBest();
      case "diagnostics" -> Upsweep.diagnostics();
      case "copies" -> copiesLoaded();
      case "loaders" -> sortsInFourClassLoaders();
      default -> throw new AssertionError(step);
    };
  }

  private static boolean sorts(int length) {
    int[] keys = IntStream.range(0, length).map(i -> i * 3 % length).toArray();
    Upsweep.sort(keys);
    return IntStream.range(0, length).allMatch(i -> keys[i] == i);
  }

  private static boolean sortsWhileInterrupted() {
    Thread.currentThread().interrupt();
    return sorts(1 << 21) & Thread.interrupted();
  }

  private static String nameOfBest() {
    try (Device device = Device.best()) {
      return device.name();
    }
  }

  /** Or until it is clear that there is none. */
  private static boolean sortsUntilTheGpuTakesOver() {
    SharedGpu gpu = Dispatcher.shared().gpu;
    boolean right = true;
    do {
      right &= sorts(1 << 22);
    } while (gpu.toString().equals("starting") || gpu.toString().contains("; 0 calls"));
    return right && sorts(1 << 22);
  }

  private static long copiesLoaded() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("libupsweep_jni"))
        .map(line -> line.substring(line.indexOf('/')))
        .distinct()
        .count();
  }

  private static boolean sortsInFourClassLoaders() throws Exception {
    URL[] path = {locationOf(Upsweep.class).toUri().toURL()};
    boolean right = true;
    for (int i = 0; i < 4; i++) {
      try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
        int[] keys = IntStream.range(0, 1 << 20).map(k -> -k).toArray();
        loader.loadClass(Upsweep.class.getName()).getMethod("sort", int[].class).invoke(null, keys);
        right &= keys[0] == 1 - keys.length;
      }
      System.gc(); // Lets the JVM try to unload the library under its own threads.
    }
    return right;
  }
}

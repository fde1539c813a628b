package ordinary;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.logging.LogManager;
import java.util.stream.IntStream;

/** Each argument is a step, whose result it prints. */
public final class Steps {
  private Steps() {}

  /** As application servers have. The JDK takes it only if nothing has logged before. */
  public static final class OwnLogManager extends LogManager {}

  public static void main(String[] steps) throws Exception {
    for (String step : steps) {
      System.out.println(step + ": " + run(step));
    }
  }

  public static boolean sorts(int length) {
    int[] keys = IntStream.range(0, length).map(i -> i * 0x9e3779b1 & length - 1).toArray();
    Arrays.sort(keys);
    return IntStream.range(0, length).allMatch(i -> keys[i] == i);
  }

  private static boolean run(String step) throws Exception {
    return switch (step) {
      case "small" ->
          sorts(256)
              && sorts(8192)
              && IntStream.range(0, 99_999).parallel().map(i -> 1).sum() == 99_999;
      case "large" -> sorts(1 << 24) && hasStartedUp();
      case "many" -> sortsUntilLoaded();
      case "natives" -> hasNatives();
      case "sees libraries" ->
          ClassLoader.getSystemResource("io/upsweep/Upsweep.class") != null
              || ClassLoader.getSystemResource("org/objectweb/asm/Type.class") != null;
      case "sets up logging" -> setsUpLogging();
      case "isolated" -> sortsInAnIsolatedLoader();
      default -> throw new AssertionError(step);
    };
  }

  private static boolean setsUpLogging() {
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    return LogManager.getLogManager() instanceof OwnLogManager;
  }

  private static boolean hasNatives() throws Exception {
    return Files.readString(Path.of("/proc/self/maps")).contains("libupsweep_jni");
  }

  private static boolean sortsUntilLoaded() throws Exception {
    boolean right = true;
    int rounds = 0;
    for (; !hasNatives(); rounds++) {
      right &= sorts(1 << 18);
    }
    return right && rounds > 1 && hasStartedUp() && sorts(1 << 14);
  }

  private static boolean hasStartedUp() throws Exception {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (List.of("upsweep-agent", "upsweep-gpu-start").contains(thread.getName())) {
        thread.join();
      }
    }
    return hasNatives();
  }

  private static boolean sortsInAnIsolatedLoader() throws Exception {
    URL[] path = {Steps.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      Class<?> twin = loader.loadClass(Steps.class.getName());
      return (boolean) twin.getMethod("sorts", int.class).invoke(null, 8192);
    }
  }
}

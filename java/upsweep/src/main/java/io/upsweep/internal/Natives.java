package io.upsweep.internal;

import io.upsweep.DeviceUnavailableException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the native library from the jar, once per class loader. */
public final class Natives {
  private static final String FOLDER_PROPERTY = "upsweep.tmpdir";
  private static final String JNI_LIBRARY = "libupsweep_jni.so";

  /** Names the JNI library, and those that the dynamic linker must find beside it. */
  private static final String INDEX = "libraries.txt";

  private static volatile boolean loaded;

  private Natives() {}

  /** Initialised, and so loading, on first use. */
  private static final class Outcome {
    static final DeviceUnavailableException FAILURE = tryToLoad(Preference.get());
  }

  /**
   * Loads the library if need be. Precedes the first use of any native method.
   *
   * @throws DeviceUnavailableException saying why it cannot load
   */
  public static void require() {
    if (!areAvailable()) {
      throw new DeviceUnavailableException(problem(), Outcome.FAILURE.getCause());
    }
  }

  /** Loads the library if need be, and returns whether that worked. */
  public static boolean areAvailable() {
    Preference.get(); // A bad setting throws here each time, and not inside a class initialiser.
    return Outcome.FAILURE == null;
  }

  /** Returns whether the library has been loaded already. */
  public static boolean areLoaded() {
    return loaded;
  }

  /** Returns why the library cannot load; empty if it can. */
  public static String problem() {
    return areAvailable() ? "" : Outcome.FAILURE.getMessage();
  }

  private static DeviceUnavailableException tryToLoad(Preference preference) {
    String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
    if (!platform.equals("Linux on amd64") && !platform.equals("Linux on x86_64")) {
      return failure("it is built for Linux on x86-64, and this is " + platform, null);
    }
    String parent = System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir"));
    try {
      unpackAndLoad(Path.of(parent).toAbsolutePath());
      NativeProcess.start(preference.ordinal());
      loaded = true;
      return null;
    } catch (DeviceUnavailableException missing) {
      return missing;
    } catch (IllegalCallerException denied) {
      return failure(
          "native access is denied; start Java with --enable-native-access=ALL-UNNAMED"
              + " (on the module path, =io.upsweep)",
          denied);
    } catch (IOException | UnsatisfiedLinkError | RuntimeException error) {
      return failure(
          error
              + ". It needs glibc 2.28 or later, and is unpacked under "
              + parent
              + "; if that folder is missing, full, read-only or mounted noexec, name another with"
              + " -D"
              + FOLDER_PROPERTY,
          error);
    }
  }

  private static DeviceUnavailableException failure(String reason, Throwable cause) {
    return new DeviceUnavailableException("Upsweep's native library cannot load: " + reason, cause);
  }

  // The folder is new and only its owner may enter, so nobody can plant a library there, and each
  // class loader gets a file of its own, as the JVM demands.
  @SuppressWarnings("restricted")
  private static void unpackAndLoad(Path parent) throws IOException {
    String[] names;
    try (InputStream index = open(INDEX)) {
      names = new String(index.readAllBytes(), StandardCharsets.UTF_8).split("\n");
    }
    Path folder = Files.createTempDirectory(parent, "upsweep-");
    try {
      for (String name : names) {
        try (InputStream library = open(name)) {
          Files.copy(library, folder.resolve(name));
        }
      }
      System.load(folder.resolve(JNI_LIBRARY).toString());
    } finally {
      for (String name : names) {
        remove(folder.resolve(name).toFile());
      }
      remove(folder.toFile());
    }
  }

  private static InputStream open(String name) {
    InputStream resource = Natives.class.getResourceAsStream("linux-x86_64/" + name);
    if (resource == null) {
      throw failure("the jar lacks io/upsweep/internal/linux-x86_64/" + name, null);
    }
    return resource;
  }

  // A loaded library needs its file no longer, but a network file system may hold on to it.
  private static void remove(File file) {
    if (!file.delete() && file.exists()) {
      file.deleteOnExit();
    }
  }
}

package io.upsweep.agent;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Loads the engine with the copies of Upsweep and ASM that the agent's jar carries out of the
 * application's sight, so that neither meets a version that the application has.
 */
final class EngineLoader extends ClassLoader {
  private static final String FRONT = "io.upsweep.agent.";
  private static final String ENGINE = FRONT + "engine.";
  private static final String LIBRARIES = "META-INF/upsweep-agent/";

  static {
    registerAsParallelCapable();
  }

  private final ZipFile jar;

  private EngineLoader(ZipFile jar) {
    super("upsweep-agent", getPlatformClassLoader());
    this.jar = jar;
  }

  static Engine load(Options options, Report report) {
    try {
      File jar = new File(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return (Engine)
          Class.forName(ENGINE + "UpsweepEngine", true, new EngineLoader(new ZipFile(jar)))
              .getConstructor(Options.class, Report.class)
              .newInstance(options, report);
    } catch (IOException | URISyntaxException | ReflectiveOperationException trouble) {
      throw new LinkageError("the agent's jar cannot be read: " + trouble, trouble);
    }
  }

  @Override
  public InputStream getResourceAsStream(String name) {
    try {
      ZipEntry entry = jar.getEntry(LIBRARIES + name);
      return entry == null ? super.getResourceAsStream(name) : jar.getInputStream(entry);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    boolean isEngine = name.startsWith(ENGINE);
    if (name.startsWith(FRONT) && !isEngine) {
      return Class.forName(name, false, Agent.class.getClassLoader());
    }
    ZipEntry entry = jar.getEntry((isEngine ? "" : LIBRARIES) + name.replace('.', '/') + ".class");
    if (entry == null) {
      throw new ClassNotFoundException(name);
    }
    try (InputStream file = jar.getInputStream(entry)) {
      byte[] bytes = file.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    }
  }
}

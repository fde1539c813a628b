package io.upsweep.agent;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;

/** Picks the classes to rewrite. Whatever goes wrong, a class then loads as it was. */
final class Transformer implements ClassFileTransformer {
  private final Report report;

  Transformer(Report report) {
    this.report = report;
  }

  @Override
  public byte[] transform(
      Module module,
      ClassLoader loader,
      String name,
      Class<?> redefined,
      ProtectionDomain domain,
      byte[] classFile) {
    if (loader == null || name == null || name.startsWith("io/upsweep/agent/")) {
      return null;
    }
    try {
      if (isOfTheJdk(module) || loader instanceof EngineLoader || !Mentions.anyCall(classFile)) {
        return null;
      }
      if (seesTheHooks(loader)) {
        return Agent.engine().rewrite(classFile);
      }
      report.untouched(name.replace('/', '.'), "its class loader hides the agent");
    } catch (RuntimeException | LinkageError trouble) {
      report.untouched(name.replace('/', '.'), "it cannot be rewritten: " + trouble);
    }
    return null;
  }

  private static boolean isOfTheJdk(Module module) {
    return module.isNamed()
        && (module.getName().startsWith("java.") || module.getName().startsWith("jdk."));
  }

  private static boolean seesTheHooks(ClassLoader loader) {
    try {
      return Class.forName(Hooks.class.getName(), false, loader) == Hooks.class;
    } catch (ClassNotFoundException hidden) {
      return false;
    }
  }
}

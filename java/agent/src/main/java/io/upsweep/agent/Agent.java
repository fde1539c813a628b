package io.upsweep.agent;

import java.lang.instrument.Instrumentation;

/** The entry point of {@code -javaagent:upsweep-agent.jar[=option,...]}. */
public final class Agent {
  /** Set before the first class is rewritten, and then never again. */
  private static volatile Options options;

  private static Report report;
  private static volatile Engine engine;

  private Agent() {}

  /** Installs the agent, unless that has been done or an option is wrong. */
  public static void premain(String arguments, Instrumentation instrumentation) {
    if (options != null) {
      return;
    }
    try {
      Options parsed = Options.parse(arguments);
      report = new Report(parsed.report());
      options = parsed;
    } catch (IllegalArgumentException mistake) {
      System.err.println("upsweep-agent is off: " + mistake.getMessage());
      return;
    }
    instrumentation.addTransformer(new Transformer(report));
  }

  static Options options() {
    return options;
  }

  /** The first call is the transformer's, so a rewritten class never sees this fail. */
  static Engine engine() {
    if (engine == null) {
      synchronized (Agent.class) {
        if (engine == null) {
          engine = EngineLoader.load(options, report);
        }
      }
    }
    return engine;
  }
}

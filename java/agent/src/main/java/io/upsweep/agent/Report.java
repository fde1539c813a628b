package io.upsweep.agent;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What became of each call site, printed at exit. Unless it is wanted, it records nothing. */
public final class Report {
  private final boolean isWanted;

  /** For each site, how many calls had each outcome. A site that was never rewritten counts 0. */
  private final Map<String, Map<String, long[]>> sites = new LinkedHashMap<>();

  private final List<String> notes = new ArrayList<>();

  /** If it is wanted, it goes to what is now the standard error stream. */
  public Report(boolean isWanted) {
    this.isWanted = isWanted;
    if (isWanted) {
      PrintStream out = System.err;
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread("upsweep-report") {
                @Override
                public void run() {
                  out.print(text());
                }
              });
    }
  }

  /** Counts a call that Upsweep made. */
  public void offloaded(String site) {
    if (isWanted) {
      add(site, "offloaded", 1);
    }
  }

  /** Counts a call that the JDK made. */
  public void left(String site, String reason) {
    if (isWanted) {
      add(site, "left to the JDK: " + reason, 1);
    }
  }

  /** Notes code that was not rewritten, whose calls are therefore not counted. */
  public void untouched(String site, String reason) {
    if (isWanted) {
      add(site, "left to the JDK: " + reason, 0);
    }
  }

  /** Keeps a line that Upsweep would have logged. */
  public synchronized void note(String line) {
    if (isWanted) {
      notes.add(line);
    }
  }

  private synchronized void add(String site, String outcome, long calls) {
    sites.putIfAbsent(site, new LinkedHashMap<>());
    sites.get(site).putIfAbsent(outcome, new long[1]);
    sites.get(site).get(outcome)[0] += calls;
  }

  private synchronized String text() {
    StringBuilder text = new StringBuilder("upsweep-agent:");
    text.append(sites.isEmpty() ? " the program made no call that it looks for\n" : "\n");
    for (Map.Entry<String, Map<String, long[]>> site : sites.entrySet()) {
      text.append("  ").append(site.getKey()).append('\n');
      for (Map.Entry<String, long[]> outcome : site.getValue().entrySet()) {
        long calls = outcome.getValue()[0];
        text.append(calls == 0 ? "    always " : "    " + calls + " ");
        text.append(outcome.getKey()).append('\n');
      }
    }
    for (String note : notes) {
      text.append("  ").append(note).append('\n');
    }
    return text.toString();
  }
}

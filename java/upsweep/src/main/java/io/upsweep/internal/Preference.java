package io.upsweep.internal;

import java.util.Locale;

/** What the user lets Upsweep run on, in the order of C++'s enumeration. */
public enum Preference {
  AUTO,
  CPU,
  CUDA;

  private static volatile Preference chosen;

  /** Reads {@code -Dupsweep.device}, else {@code UPSWEEP_DEVICE}, once. Loads no natives. */
  public static Preference get() {
    Preference preference = chosen;
    if (preference == null) {
      preference = parse(System.getProperty("upsweep.device", System.getenv("UPSWEEP_DEVICE")));
      chosen = preference;
    }
    return preference;
  }

  private static Preference parse(String setting) {
    return switch (setting == null ? "" : setting.toLowerCase(Locale.ROOT)) {
      case "", "auto" -> AUTO;
      case "cpu" -> CPU;
      case "cuda" -> CUDA;
      default ->
          throw new IllegalArgumentException(
              "UPSWEEP_DEVICE or upsweep.device: '" + setting + "' is none of auto, cpu and cuda");
    };
  }
}

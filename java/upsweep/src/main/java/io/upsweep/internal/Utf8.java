package io.upsweep.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;

/** Text as native methods take it. A null throws, naming the argument. */
public final class Utf8 {
  private Utf8() {}

  /** Encodes one string. */
  public static byte[] of(String name, String text) {
    return Objects.requireNonNull(text, name + ": is null").getBytes(UTF_8);
  }

  /** Encodes each of the strings. */
  public static byte[][] ofAll(String name, String... texts) {
    byte[][] encoded = new byte[Objects.requireNonNull(texts, name + ": is null").length][];
    for (int i = 0; i < texts.length; i++) {
      encoded[i] = of(name + "[" + i + "]", texts[i]);
    }
    return encoded;
  }
}

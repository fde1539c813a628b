package io.upsweep;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URLDecoder;
import java.nio.file.FileSystems;
import java.nio.file.Path;

/** Paths as the natives take them. */
final class FileNames {
  private FileNames() {}

  /** A path's URI spells out its very bytes; its string may have lost some to the locale. */
  static byte[] bytesOf(String name, Path path) {
    if (Checks.notNull(name, path).getFileSystem() != FileSystems.getDefault()) {
      throw new IllegalArgumentException(name + ": " + path.toUri() + " is not an ordinary file");
    }
    String escaped = path.toUri().getRawPath().replace("+", "%2B");
    return URLDecoder.decode(escaped, ISO_8859_1).getBytes(ISO_8859_1);
  }
}

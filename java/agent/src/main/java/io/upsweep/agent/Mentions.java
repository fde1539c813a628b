package io.upsweep.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** A glance at a class file, which spares nearly all classes the parsing and most programs ASM. */
final class Mentions {
  private Mentions() {}

  /** Errs towards true. A name in the constant pool follows its length. */
  static boolean anyCall(byte[] classFile) {
    String bytes = new String(classFile, ISO_8859_1);
    if (bytes.contains("\32java/util/stream/IntStream") && bytes.contains("\10parallel")) {
      return true;
    }
    return bytes.contains("\20java/util/Arrays")
        && (bytes.contains("\16parallelPrefix")
            || bytes.contains("\16parallelSetAll")
            || anyPrimitiveSort(bytes));
  }

  private static boolean anyPrimitiveSort(String bytes) {
    if (bytes.contains("\4sort") || bytes.contains("\14parallelSort")) {
      for (char type : "IJFDBSC".toCharArray()) {
        if (bytes.contains("([" + type + ")V") || bytes.contains("([" + type + "II)V")) {
          return true;
        }
      }
    }
    return false;
  }
}

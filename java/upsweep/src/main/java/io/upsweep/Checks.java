package io.upsweep;

/** The argument checks that C++ cannot make. Each names the argument. */
final class Checks {
  private Checks() {}

  static <T> T notNull(String name, T value) {
    if (value == null) {
      throw new NullPointerException(name + ": is null");
    }
    return value;
  }

  static long notNegative(String name, long value) {
    if (value < 0) {
      throw new IllegalArgumentException(name + ": " + value + " is negative");
    }
    return value;
  }

  static void hasLength(String name, long length, long needed) {
    if (length != needed) {
      throw new IllegalArgumentException(
          name + ": has " + length + " elements, but " + needed + " are needed");
    }
  }

  static IllegalStateException closed(String name) {
    return new IllegalStateException(name + ": is closed");
  }
}

package io.upsweep;

import java.util.Arrays;

/** Element types. Integers are signed unless an operation is made {@code unsigned()}. */
public enum Type {
  /** {@code byte}. */
  BYTE(Byte.BYTES, 0, byte.class),
  /** {@code short}. */
  SHORT(Short.BYTES, 2, short.class),
  /** {@code int}. */
  INT(Integer.BYTES, 4, int.class),
  /** {@code long}. */
  LONG(Long.BYTES, 6, long.class),
  /** {@code float}. */
  FLOAT(Float.BYTES, 8, float.class),
  /** {@code double}. */
  DOUBLE(Double.BYTES, 9, double.class);

  private final int bytes;

  /** Its place in C++'s enumeration, where each unsigned type follows its signed one. */
  final int code;

  final Class<?> primitive;

  Type(int bytes, int code, Class<?> primitive) {
    this.bytes = bytes;
    this.code = code;
    this.primitive = primitive;
  }

  /** Returns the size of one element. */
  public int bytes() {
    return bytes;
  }

  static Type withCode(int code) {
    return Arrays.stream(values()).filter(type -> type.code == code).findFirst().orElseThrow();
  }

  boolean isFloat() {
    return this == FLOAT || this == DOUBLE;
  }
}

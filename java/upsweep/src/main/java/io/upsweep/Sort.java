package io.upsweep;

import io.upsweep.internal.NativePlans;

/**
 * Configures a stable sort. Floats order as in {@link java.util.Arrays#sort(float[])}: -0.0 before
 * 0.0, and every NaN after infinity. Keys keep their bits, and only equal bits tie.
 */
public final class Sort extends Configuration<SortPlan> {
  private final int valueBytes;
  private final int keyBits;

  private Sort(Type keys, int valueBytes, int keyBits, int flags) {
    super(keys, flags, (long) keyBits << Byte.SIZE | valueBytes);
    this.valueBytes = valueBytes;
    this.keyBits = keyBits;
  }

  /** Returns an ascending sort of keys alone. */
  public static Sort of(Type keys) {
    return new Sort(keys, 0, Checks.notNull("keys", keys).bytes() * Byte.SIZE, 0);
  }

  /** Returns an ascending sort of keys with values. */
  public static Sort of(Type keys, Type values) {
    return of(keys).withValues(values);
  }

  /** Moves a value with each key. Values have 4 or 8 bytes; a plan takes any type of that size. */
  public Sort withValues(Type values) {
    return new Sort(type, Checks.notNull("values", values).bytes(), keyBits, flags);
  }

  /** Puts the largest key first; ties still keep their order. */
  public Sort descending() {
    return new Sort(type, valueBytes, keyBits, flags | REVERSED);
  }

  /** Compares integers as unsigned. */
  public Sort unsigned() {
    return new Sort(type, valueBytes, keyBits, flags | UNSIGNED);
  }

  /** Compares only this many low bits of integer keys: as unsigned, unless they are all. */
  public Sort keyBits(int bits) {
    return new Sort(type, valueBytes, bits, flags);
  }

  @Override
  public String toString() {
    return "Sort.of("
        + type
        + (valueBytes == 0 ? ")" : ", " + valueBytes + "-byte values)")
        + option(REVERSED, "descending")
        + option(UNSIGNED, "unsigned")
        + (keyBits == type.bytes() * Byte.SIZE ? "" : ".keyBits(" + keyBits + ")");
  }

  boolean hasValues() {
    return valueBytes != 0;
  }

  @Override
  long makeNative(long device, long capacity) {
    return NativePlans.planSort(device, typeCode(), valueBytes, has(REVERSED), keyBits, capacity);
  }

  @Override
  SortPlan wrap(Device device, Handle handle) {
    return new SortPlan(device, this, handle);
  }
}

package io.upsweep.bench;

import java.util.Locale;

/** Distributions of elements. harness/arrays.hpp describes those that the C++ benchmarks have. */
enum Input {
  UNIFORM,
  NORMAL,
  UNIT,
  ZIPF,
  TIMESTAMPS,
  DISTINCT,
  SORTED,
  REVERSED,
  NEARLY_SORTED,
  EQUAL,
  /** Sorted, but starting a third of the way in. */
  ROTATED,
  /** Ascends to the middle, and then descends. */
  ORGAN_PIPE,
  /** The same ascending run, 16 times. */
  SAWTOOTH,
  /** Four random keys. */
  FOUR_VALUES,
  /** One key in 20 is random. */
  MOSTLY_ZERO,
  /** -1, 0 and 1, whose float sums are exact in any order. */
  SMALL;

  /** SplitMix64's output function: random bits from a counter. */
  static long mix(long counter) {
    long x = counter + 0x9e3779b97f4a7c15L;
    x = (x ^ (x >>> 30)) * 0xbf58476d1ce4e5b9L;
    x = (x ^ (x >>> 27)) * 0x94d049bb133111ebL;
    return x ^ (x >>> 31);
  }

  /** Random bits as a number in [0, 1). */
  static double toUnit(long bits) {
    return (bits >>> 11) * 0x1p-53;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The bits of element {@code i} of {@code length}. */
  long bits(Element<?> type, int i, int length) {
    long random = mix(mix(1) + i);
    double unit = toUnit(random);
    return switch (this) {
      case UNIFORM -> random;
      case NORMAL ->
          type.bitsOf(
              Math.sqrt(-2 * Math.log(1 - unit)) * Math.cos(2 * Math.PI * toUnit(mix(random))));
      case UNIT -> type.bitsOf(unit);
      case ZIPF -> mix((long) Math.exp(unit * Math.log(length + 1.0)));
      case TIMESTAMPS ->
          type.bitsOf(Math.floor((1.7e9 + unit * 365 * 86400) * (type.bytes() == 8 ? 1000 : 1)));
      case DISTINCT -> mix(Long.remainderUnsigned(random, 1000));
      case SORTED -> ascending(type, i, length);
      case REVERSED -> ascending(type, length - 1 - i, length);
      case NEARLY_SORTED ->
          ascending(type, unit < 0.01 ? Math.floorMod(mix(random), length) : i, length);
      case EQUAL -> mix(1);
      case ROTATED -> ascending(type, (i + length / 3) % length, length);
      case ORGAN_PIPE -> ascending(type, Math.min(i, length - 1 - i), length);
      case SAWTOOTH -> ascending(type, i % (length / 16 + 1), length);
      case FOUR_VALUES -> mix(random & 3);
      case MOSTLY_ZERO -> unit < 0.05 ? mix(random) : 0;
      case SMALL -> type.bitsOf(Math.floorMod(random, 3) - 1);
    };
  }

  private static long ascending(Element<?> type, int i, int length) {
    double step = type.isFloat() ? 1 : Math.scalb(1.0, 8 * type.bytes()) / length;
    return type.bitsOf((i - 0.5 * length) * step);
  }
}

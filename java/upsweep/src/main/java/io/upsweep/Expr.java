package io.upsweep;

import io.upsweep.Formula.Function;

/**
 * A formula with a value at every index, such as {@code x.times(2).plus(y)}. Every device array is
 * one. It computes nothing until it is given to {@link DeviceArray#assign} or to one of the {@link
 * ExprPrimitives}, which evaluate it in one pass. It is immutable, and needs no closing.
 *
 * <p>Types and results are those of the same formula in Java, constants included: {@code
 * floats.times(0.5)} is a double. A condition is an int, 1 or 0. The arrays of a call have one
 * length, but an array of one element is a scalar, whose value stands at every index.
 */
public abstract sealed class Expr permits DeviceArray, Formula {
  Expr() {}

  /** Returns a constant: a byte, short, int, long, float or double. */
  public static Expr of(Number constant) {
    return Formula.constant(Checks.notNull("constant", constant));
  }

  /** Returns 0, 1, 2, ... as longs. */
  public static Expr index() {
    return Formula.of(Function.INDEX);
  }

  /**
   * Returns {@code condition != 0 ? ifTrue : ifFalse}. The side not taken throws for no bad index
   * and no division by zero.
   */
  public static Expr where(Expr condition, Expr ifTrue, Expr ifFalse) {
    return Formula.of(
        Function.WHERE,
        Checks.notNull("condition", condition),
        Checks.notNull("ifTrue", ifTrue),
        Checks.notNull("ifFalse", ifFalse));
  }

  /** As {@link #where(Expr, Expr, Expr)}, with a constant. */
  public static Expr where(Expr condition, Expr ifTrue, Number ifFalse) {
    return where(condition, ifTrue, of(ifFalse));
  }

  /**
   * Returns random integers of any value, or floats or doubles in [0, 1). They are the top bits of
   * the longs that {@code new SplittableRandom(seed)} gives, on every device.
   */
  public static Expr uniform(Type type, long seed) {
    return uniform(type, of(seed));
  }

  /** As {@link #uniform(Type, long)}, with a seed that may change on the device. */
  public static Expr uniform(Type type, Expr seed) {
    return Formula.with(
        Function.UNIFORM, Checks.notNull("type", type).code, Checks.notNull("seed", seed));
  }

  /** Returns standard normal doubles, which have the same bits on every device. */
  public static Expr normal(long seed) {
    return normal(of(seed));
  }

  /** As {@link #normal(long)}, with a seed that may change on the device. */
  public static Expr normal(Expr seed) {
    return Formula.of(Function.NORMAL, Checks.notNull("seed", seed));
  }

  /** Converts as a cast does. */
  public final Expr as(Type type) {
    return Formula.with(Function.AS, Checks.notNull("type", type).code, this);
  }

  /**
   * Makes a call stop after {@code count} elements, where {@code count} has one element and is read
   * on the device. The call's arrays may then differ in length; a count that is negative or beyond
   * one of them is a {@link BadIndexException}.
   */
  public final Expr first(LongArray count) {
    return Formula.of(Function.FIRST, this, Checks.notNull("count", count));
  }

  /** Gives a length to an expression without arrays. */
  public final Expr withLength(long length) {
    return Formula.with(Function.WITH_LENGTH, Checks.notNegative("length", length), this);
  }

  /** Returns {@code this + other}. */
  public final Expr plus(Expr other) {
    return Formula.of(Function.ADD, this, Checks.notNull("other", other));
  }

  /** As {@link #plus(Expr)}, with a constant. */
  public final Expr plus(Number other) {
    return plus(of(other));
  }

  /** Returns {@code this - other}. */
  public final Expr minus(Expr other) {
    return Formula.of(Function.SUBTRACT, this, Checks.notNull("other", other));
  }

  /** As {@link #minus(Expr)}, with a constant. */
  public final Expr minus(Number other) {
    return minus(of(other));
  }

  /** Returns {@code this * other}. */
  public final Expr times(Expr other) {
    return Formula.of(Function.MULTIPLY, this, Checks.notNull("other", other));
  }

  /** As {@link #times(Expr)}, with a constant. */
  public final Expr times(Number other) {
    return times(of(other));
  }

  /** Returns {@code this / other}. An integer division by zero is a {@link BadIndexException}. */
  public final Expr dividedBy(Expr other) {
    return Formula.of(Function.DIVIDE, this, Checks.notNull("other", other));
  }

  /** As {@link #dividedBy(Expr)}, with a constant. */
  public final Expr dividedBy(Number other) {
    return dividedBy(of(other));
  }

  /** Returns {@code this % other}, of integers. */
  public final Expr remainder(Expr other) {
    return Formula.of(Function.REMAINDER, this, Checks.notNull("other", other));
  }

  /** As {@link #remainder(Expr)}, with a constant. */
  public final Expr remainder(Number other) {
    return remainder(of(other));
  }

  /** Returns {@code Math.min(this, other)}. */
  public final Expr min(Expr other) {
    return Formula.of(Function.MIN, this, Checks.notNull("other", other));
  }

  /** As {@link #min(Expr)}, with a constant. */
  public final Expr min(Number other) {
    return min(of(other));
  }

  /** Returns {@code Math.max(this, other)}. */
  public final Expr max(Expr other) {
    return Formula.of(Function.MAX, this, Checks.notNull("other", other));
  }

  /** As {@link #max(Expr)}, with a constant. */
  public final Expr max(Number other) {
    return max(of(other));
  }

  /** Returns {@code this & other}, of integers or conditions. */
  public final Expr and(Expr other) {
    return Formula.of(Function.AND, this, Checks.notNull("other", other));
  }

  /** As {@link #and(Expr)}, with a constant. */
  public final Expr and(Number other) {
    return and(of(other));
  }

  /** Returns {@code this | other}, of integers or conditions. */
  public final Expr or(Expr other) {
    return Formula.of(Function.OR, this, Checks.notNull("other", other));
  }

  /** As {@link #or(Expr)}, with a constant. */
  public final Expr or(Number other) {
    return or(of(other));
  }

  /** Returns {@code this ^ other}, of integers or conditions. */
  public final Expr xor(Expr other) {
    return Formula.of(Function.XOR, this, Checks.notNull("other", other));
  }

  /** As {@link #xor(Expr)}, with a constant. */
  public final Expr xor(Number other) {
    return xor(of(other));
  }

  /** Returns the condition {@code this < other}. */
  public final Expr lessThan(Expr other) {
    return Formula.of(Function.LESS, this, Checks.notNull("other", other));
  }

  /** As {@link #lessThan(Expr)}, with a constant. */
  public final Expr lessThan(Number other) {
    return lessThan(of(other));
  }

  /** Returns the condition {@code this <= other}. */
  public final Expr atMost(Expr other) {
    return Formula.of(Function.LESS_EQUAL, this, Checks.notNull("other", other));
  }

  /** As {@link #atMost(Expr)}, with a constant. */
  public final Expr atMost(Number other) {
    return atMost(of(other));
  }

  /** Returns the condition {@code this > other}. */
  public final Expr greaterThan(Expr other) {
    return Formula.of(Function.GREATER, this, Checks.notNull("other", other));
  }

  /** As {@link #greaterThan(Expr)}, with a constant. */
  public final Expr greaterThan(Number other) {
    return greaterThan(of(other));
  }

  /** Returns the condition {@code this >= other}. */
  public final Expr atLeast(Expr other) {
    return Formula.of(Function.GREATER_EQUAL, this, Checks.notNull("other", other));
  }

  /** As {@link #atLeast(Expr)}, with a constant. */
  public final Expr atLeast(Number other) {
    return atLeast(of(other));
  }

  /** Returns the condition {@code this == other}. */
  public final Expr equalTo(Expr other) {
    return Formula.of(Function.EQUAL, this, Checks.notNull("other", other));
  }

  /** As {@link #equalTo(Expr)}, with a constant. */
  public final Expr equalTo(Number other) {
    return equalTo(of(other));
  }

  /** Returns the condition {@code this != other}. */
  public final Expr notEqualTo(Expr other) {
    return Formula.of(Function.NOT_EQUAL, this, Checks.notNull("other", other));
  }

  /** As {@link #notEqualTo(Expr)}, with a constant. */
  public final Expr notEqualTo(Number other) {
    return notEqualTo(of(other));
  }

  /** Returns {@code this << distance}. */
  public final Expr shiftLeft(int distance) {
    return Formula.of(Function.SHIFT_LEFT, this, of(distance));
  }

  /** Returns {@code this >> distance}. */
  public final Expr shiftRight(int distance) {
    return Formula.of(Function.SHIFT_RIGHT, this, of(distance));
  }

  /** Returns {@code this >>> distance}. */
  public final Expr unsignedShiftRight(int distance) {
    return Formula.of(Function.UNSIGNED_SHIFT_RIGHT, this, of(distance));
  }

  /** Returns {@code -this}. */
  public final Expr negate() {
    return Formula.of(Function.NEGATE, this);
  }

  /** Returns {@code Math.abs(this)}. */
  public final Expr abs() {
    return Formula.of(Function.ABS, this);
  }

  /** Returns the square root: a float of a float, else a double. */
  public final Expr sqrt() {
    return Formula.of(Function.SQRT, this);
  }

  /** Returns the condition {@code this == 0}. */
  public final Expr not() {
    return equalTo(0);
  }
}

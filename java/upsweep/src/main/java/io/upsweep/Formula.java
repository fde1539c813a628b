package io.upsweep;

import java.util.List;

/** An expression that is not simply an array. C++ gives it its type, and checks it. */
final class Formula extends Expr {
  /** In the order of the enumeration in jni/src/expressions.cpp. */
  enum Function {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    MIN,
    MAX,
    AND,
    OR,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    UNSIGNED_SHIFT_RIGHT,
    LESS,
    LESS_EQUAL,
    GREATER,
    GREATER_EQUAL,
    EQUAL,
    NOT_EQUAL,
    NEGATE,
    ABS,
    SQRT,
    ARRAY,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    INDEX,
    WHERE,
    UNIFORM,
    NORMAL,
    AT,
    AS,
    FIRST,
    WITH_LENGTH
  }

  /** Keeps the recursion over formulas shallow. */
  private static final int MAX_DEPTH = 400;

  final Function function;
  final List<Expr> operands;

  /** A constant's bits, a type's code or a length. */
  final long parameter;

  private final int depth;

  private Formula(Function function, long parameter, Expr... operands) {
    this.function = function;
    this.parameter = parameter;
    this.operands = List.of(operands);
    int deepest = 0;
    for (Expr operand : operands) {
      deepest = Math.max(deepest, operand instanceof Formula formula ? formula.depth : 0);
    }
    this.depth = deepest + 1;
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "expression: is more than " + MAX_DEPTH + " operations deep");
    }
  }

  static Formula of(Function function, Expr... operands) {
    return new Formula(function, 0, operands);
  }

  static Formula with(Function function, long parameter, Expr... operands) {
    return new Formula(function, parameter, operands);
  }

  static Formula constant(Number value) {
    if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return with(Function.INT, value.intValue());
    } else if (value instanceof Long) {
      return with(Function.LONG, value.longValue());
    } else if (value instanceof Float) {
      return with(Function.FLOAT, Float.floatToRawIntBits(value.floatValue()));
    } else if (value instanceof Double) {
      return with(Function.DOUBLE, Double.doubleToRawLongBits(value.doubleValue()));
    }
    throw new IllegalArgumentException(
        "constant: must be a primitive number, not a " + value.getClass().getName());
  }
}

package io.upsweep.lambda;

import java.io.Serializable;

/**
 * The types of the lambdas that {@link Parallel} takes. They are serializable only because that is
 * how Java reveals a lambda's method; nothing is serialized. Those that take an {@code int} extend
 * those that take a {@code long}, so that the type of a loop's bounds picks the type of its index.
 */
public interface Lambda extends Serializable {
  /** The body of a loop. */
  @FunctionalInterface
  interface LongBody extends Lambda {
    void apply(long index);
  }

  /** The body of a loop. */
  @FunctionalInterface
  interface IntBody extends LongBody {
    void apply(int index);

    @Override
    default void apply(long index) {
      apply(Math.toIntExact(index));
    }
  }

  /** The body of a loop over two dimensions. */
  @FunctionalInterface
  interface GridBody extends Lambda {
    void apply(int row, int column);
  }

  /** A term of a reduction. */
  @FunctionalInterface
  interface LongToInt extends Lambda {
    int apply(long value);
  }

  /** A term of a reduction, or the function of a map. */
  @FunctionalInterface
  interface IntToInt extends LongToInt {
    int apply(int value);

    @Override
    default int apply(long index) {
      return apply(Math.toIntExact(index));
    }
  }

  /** A term of a reduction, or the function of a map. */
  @FunctionalInterface
  interface LongToLong extends Lambda {
    long apply(long value);
  }

  /** A term of a reduction. */
  @FunctionalInterface
  interface IntToLong extends LongToLong {
    long apply(int value);

    @Override
    default long apply(long index) {
      return apply(Math.toIntExact(index));
    }
  }

  /** A term of a reduction. */
  @FunctionalInterface
  interface LongToFloat extends Lambda {
    float apply(long value);
  }

  /** A term of a reduction. */
  @FunctionalInterface
  interface IntToFloat extends LongToFloat {
    float apply(int value);

    @Override
    default float apply(long index) {
      return apply(Math.toIntExact(index));
    }
  }

  /** A term of a reduction. */
  @FunctionalInterface
  interface LongToDouble extends Lambda {
    double apply(long value);
  }

  /** A term of a reduction. */
  @FunctionalInterface
  interface IntToDouble extends LongToDouble {
    double apply(int value);

    @Override
    default double apply(long index) {
      return apply(Math.toIntExact(index));
    }
  }

  /** The function of a map. */
  @FunctionalInterface
  interface FloatToFloat extends Lambda {
    float apply(float value);
  }

  /** The function of a map. */
  @FunctionalInterface
  interface DoubleToDouble extends Lambda {
    double apply(double value);
  }

  /** The condition of a selection. */
  @FunctionalInterface
  interface IntTest extends Lambda {
    boolean apply(int value);
  }

  /** The condition of a selection. */
  @FunctionalInterface
  interface LongTest extends Lambda {
    boolean apply(long value);
  }

  /** The condition of a selection. */
  @FunctionalInterface
  interface FloatTest extends Lambda {
    boolean apply(float value);
  }

  /** The condition of a selection. */
  @FunctionalInterface
  interface DoubleTest extends Lambda {
    boolean apply(double value);
  }

  /** An associative operator. */
  @FunctionalInterface
  interface IntOperator extends Lambda {
    int apply(int left, int right);
  }

  /** An associative operator. */
  @FunctionalInterface
  interface LongOperator extends Lambda {
    long apply(long left, long right);
  }

  /** An associative operator. */
  @FunctionalInterface
  interface FloatOperator extends Lambda {
    float apply(float left, float right);
  }

  /** An associative operator. */
  @FunctionalInterface
  interface DoubleOperator extends Lambda {
    double apply(double left, double right);
  }
}

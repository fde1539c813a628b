package io.upsweep.lambda;

import java.lang.invoke.MethodType;

/** Which of the interfaces in {@link Lambda} an object was passed as; it may have several. */
enum Signature {
  INT_BODY(int.class, void.class),
  LONG_BODY(long.class, void.class),
  GRID_BODY(int.class, void.class),
  INT_TO_INT(int.class, int.class),
  INT_TO_LONG(int.class, long.class),
  INT_TO_FLOAT(int.class, float.class),
  INT_TO_DOUBLE(int.class, double.class),
  LONG_TO_INT(long.class, int.class),
  LONG_TO_LONG(long.class, long.class),
  LONG_TO_FLOAT(long.class, float.class),
  LONG_TO_DOUBLE(long.class, double.class),
  FLOAT_TO_FLOAT(float.class, float.class),
  DOUBLE_TO_DOUBLE(double.class, double.class),
  INT_TEST(int.class, boolean.class),
  LONG_TEST(long.class, boolean.class),
  FLOAT_TEST(float.class, boolean.class),
  DOUBLE_TEST(double.class, boolean.class),
  INT_OPERATOR(int.class, int.class),
  LONG_OPERATOR(long.class, long.class),
  FLOAT_OPERATOR(float.class, float.class),
  DOUBLE_OPERATOR(double.class, double.class);

  final Class<?> parameter;
  final Class<?> result;

  Signature(Class<?> parameter, Class<?> result) {
    this.parameter = parameter;
    this.result = result;
  }

  /** That of the interface's method {@code apply}. */
  String descriptor() {
    MethodType unary = MethodType.methodType(result, parameter);
    boolean isBinary = this == GRID_BODY || compareTo(INT_OPERATOR) >= 0;
    return (isBinary ? unary.appendParameterTypes(parameter) : unary).toMethodDescriptorString();
  }
}

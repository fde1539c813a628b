package io.upsweep.lambda;

import io.upsweep.lambda.translate.Callee;
import io.upsweep.lambda.translate.Untranslatable;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;

/** A lambda, a method reference or any other object that was passed as one. */
record Closure(Lambda lambda, Signature signature, LambdaClass type) {
  Closure(String name, Lambda lambda, Signature signature) {
    this(lambda, signature, LambdaClass.of(notNull(name, lambda)));
  }

  Closure copy() {
    return new Closure("lambda", lambda, signature);
  }

  Callee callee() {
    SerializedLambda parts = type.open(lambda);
    if (parts == null) {
      return new Callee(
          MethodHandleInfo.REF_invokeSpecial,
          lambda.getClass(),
          "apply",
          signature.descriptor(),
          1);
    }
    try {
      String owner = parts.getImplClass().replace('/', '.');
      return new Callee(
          parts.getImplMethodKind(),
          Class.forName(owner, false, lambda.getClass().getClassLoader()),
          parts.getImplMethodName(),
          parts.getImplMethodSignature(),
          parts.getCapturedArgCount());
    } catch (ClassNotFoundException hidden) {
      throw new Untranslatable("was written in a class that has no class file");
    }
  }

  /** Copies the first arguments of the {@link #callee}, and returns the position behind them. */
  int copyCaptured(Object[] values, int position) {
    SerializedLambda parts = type.open(lambda);
    int count = parts == null ? 1 : parts.getCapturedArgCount();
    for (int i = 0; i < count; i++) {
      values[position + i] = parts == null ? lambda : parts.getCapturedArg(i);
    }
    return position + count;
  }

  private static Lambda notNull(String name, Lambda lambda) {
    if (lambda == null) {
      throw new NullPointerException(name + ": is null");
    }
    return lambda;
  }
}

package io.upsweep.lambda;

import io.upsweep.lambda.translate.Callee;
import io.upsweep.lambda.translate.Untranslatable;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;
import java.util.Objects;

/** A lambda, a method reference or any other object that was passed as one. */
record Closure(Lambda lambda, Signature signature) {
  Closure(String name, Lambda lambda, Signature signature) {
    this(lambda != null ? lambda : Objects.requireNonNull(null, name + ": is null"), signature);
  }

  LambdaClass type() {
    return LambdaClass.of(lambda);
  }

  Callee callee() {
    SerializedLambda parts = type().open(lambda);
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

  /** The first arguments of the {@link #callee}. */
  Object[] captured() {
    SerializedLambda parts = type().open(lambda);
    if (parts == null) {
      return new Object[] {lambda};
    }
    Object[] values = new Object[parts.getCapturedArgCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = parts.getCapturedArg(i);
    }
    return values;
  }
}

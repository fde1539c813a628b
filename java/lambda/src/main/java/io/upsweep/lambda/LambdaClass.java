package io.upsweep.lambda;

import io.upsweep.lambda.translate.Untranslatable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;

/** What is kept for one lambda expression, for as long as its class is loaded. */
final class LambdaClass {
  private static final ClassValue<LambdaClass> KNOWN =
      new ClassValue<>() {
        @Override
        protected LambdaClass computeValue(Class<?> type) {
          return new LambdaClass(type);
        }
      };

  private record Use(int kind, LambdaClass partner, Program program) {}

  /** Seldom more than one. */
  private volatile Use[] uses = {};

  /** Null for an ordinary class. */
  private final Method writeReplace;

  private final boolean isOpen;

  /** If so, each call may run the code of another class. */
  private final boolean capturesInterface;

  /** What an iteration last took on the CPU. It steers the threads, and never a result. */
  float nanosEach = Float.POSITIVE_INFINITY;

  private volatile Serial serial;
  private boolean hasRunOutsideInitializers;

  private LambdaClass(Class<?> type) {
    Method found = null;
    boolean anyInterface = false;
    if (type.isHidden()) {
      for (Field captured : type.getDeclaredFields()) {
        anyInterface |= captured.getType().isInterface();
      }
      for (Method method : type.getDeclaredMethods()) {
        found = method.getName().equals("writeReplace") ? method : found;
      }
    }
    writeReplace = found;
    capturesInterface = anyInterface;
    isOpen = found == null || found.trySetAccessible();
  }

  static LambdaClass of(Lambda lambda) {
    return KNOWN.get(lambda.getClass());
  }

  /** Returns null for an instance of an ordinary class. */
  SerializedLambda open(Lambda lambda) {
    if (!isOpen) {
      String name = lambda.getClass().getPackageName();
      throw new Untranslatable("is in the package " + name + ", which is not open to Upsweep");
    }
    try {
      return writeReplace == null ? null : (SerializedLambda) writeReplace.invoke(lambda);
    } catch (ReflectiveOperationException impossible) {
      throw new AssertionError(impossible);
    }
  }

  Program programFor(Job job) {
    int kind = job.kind();
    for (Use use : uses) {
      if (use.kind == kind && use.partner == job.partner()) {
        return use.program;
      }
    }
    Program program;
    try {
      program = Program.of(job.recipe());
    } catch (Untranslatable refusal) {
      program = Program.refused(refusal);
    }
    add(new Use(kind, job.partner(), program));
    return program;
  }

  /**
   * Returns whether the caller may be initialising a class. Other threads would then wait for that
   * class, and the caller for them. The look at the stack ends with the first call that is not,
   * unless the lambda passes its work on to whatever its caller gave it.
   */
  boolean isInInitializer() {
    if (!hasRunOutsideInitializers || capturesInterface) {
      for (StackTraceElement frame : new Throwable().getStackTrace()) {
        if (frame.getMethodName().equals("<clinit>")) {
          return true;
        }
      }
      hasRunOutsideInitializers = true;
    }
    return false;
  }

  /** Returns this lambda's own copy of {@link SerialLoops}. */
  Serial serial() {
    if (serial == null) {
      try (InputStream file = Serial.class.getResourceAsStream("SerialLoops.class")) {
        Class<?> copy =
            MethodHandles.lookup().defineHiddenClass(file.readAllBytes(), true).lookupClass();
        serial = (Serial) copy.getDeclaredConstructor().newInstance();
      } catch (IOException | ReflectiveOperationException broken) {
        throw new IllegalStateException("Upsweep cannot read its own jar", broken);
      }
    }
    return serial;
  }

  private synchronized void add(Use use) {
    Use[] more = Arrays.copyOf(uses, uses.length + 1);
    more[uses.length] = use;
    uses = more;
  }
}

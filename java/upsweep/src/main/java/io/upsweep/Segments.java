package io.upsweep;

import io.upsweep.internal.Natives;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.Buffer;
import java.util.Optional;

/** Memory segments as host arrays. By reflection, because Java 17 cannot name their classes. */
final class Segments {
  static final boolean EXIST = Runtime.version().feature() >= 22;

  private static final String SEGMENT = "MemorySegment";

  private Segments() {}

  static HostArray view(Object segment, Type type) {
    if (!EXIST || !foreign(SEGMENT).isInstance(segment)) {
      throw new IllegalArgumentException(
          "segment: is a "
              + segment.getClass().getName()
              + ", not a MemorySegment of JDK 22 or later");
    }
    Natives.require();
    Object array = ((Optional<?>) ask(segment, "heapBase")).orElse(null);
    if (array == null && !(boolean) ask(segment, "isNative")) {
      throw new IllegalArgumentException(
          "segment: is on the heap, and its array is not accessible");
    }
    return HostArray.ofBytes(
        "segment",
        array,
        (long) ask(segment, "address"),
        (long) ask(segment, "byteSize"),
        type,
        (boolean) ask(segment, "isReadOnly"),
        array == null ? new Hold(segment) : Keeper.NONE);
  }

  static Keeper keeperOf(Buffer direct) {
    return new Hold(call(SEGMENT, "ofBuffer", null, new Class<?>[] {Buffer.class}, direct));
  }

  /**
   * The one public way to keep an arena open is to pass its segment to a foreign function. So this
   * passes it to one that leads straight back to Java, where the use runs.
   */
  private record Hold(Object segment) implements Keeper {
    private static final ThreadLocal<Runnable> PENDING = new ThreadLocal<>();

    @Override
    public void during(String name, Runnable use) {
      // An exception that left the foreign function would end the JVM.
      Throwable[] thrown = {null};
      PENDING.set(
          () -> {
            try {
              use.run();
            } catch (Throwable failure) {
              thrown[0] = failure;
            }
          });
      try {
        ThereAndBack.FUNCTION.invokeExact(segment);
      } catch (IllegalStateException closed) {
        throw Checks.closed(name);
      } catch (Throwable refusal) { // From a confined arena of another thread, for one.
        throw unchecked(refusal);
      } finally {
        PENDING.remove();
      }
      if (thrown[0] != null) {
        throw unchecked(thrown[0]);
      }
    }

    static void runPending() {
      PENDING.get().run();
    }
  }

  /** Linked on first use, which takes some tens of milliseconds. */
  private static final class ThereAndBack {
    static final MethodHandle FUNCTION = link();

    private static MethodHandle link() {
      Class<?> segment = foreign(SEGMENT);
      Class<?> descriptor = foreign("FunctionDescriptor");
      Object options = Array.newInstance(foreign("Linker$Option"), 0);
      Object layouts = Array.newInstance(foreign("MemoryLayout"), 1);
      MethodHandle target;
      try {
        Array.set(layouts, 0, foreign("ValueLayout").getField("ADDRESS").get(null));
        target =
            MethodHandles.lookup()
                .findStatic(Hold.class, "runPending", MethodType.methodType(void.class));
      } catch (ReflectiveOperationException impossible) {
        throw new AssertionError(impossible);
      }
      Object takesAddress =
          call("FunctionDescriptor", "ofVoid", null, new Class<?>[] {layouts.getClass()}, layouts);
      Object linker = call("Linker", "nativeLinker", null, new Class<?>[0]);
      Object back =
          call(
              "Linker",
              "upcallStub",
              linker,
              new Class<?>[] {MethodHandle.class, descriptor, foreign("Arena"), options.getClass()},
              MethodHandles.dropArguments(target, 0, segment),
              takesAddress,
              call("Arena", "global", null, new Class<?>[0]),
              options);
      Class<?>[] parameters = {segment, descriptor, options.getClass()};
      Object there =
          call("Linker", "downcallHandle", linker, parameters, back, takesAddress, options);
      return ((MethodHandle) there).asType(MethodType.methodType(void.class, Object.class));
    }
  }

  private static Object ask(Object segment, String property) {
    return call(SEGMENT, property, segment, new Class<?>[0]);
  }

  private static Object call(
      String owner, String method, Object receiver, Class<?>[] parameters, Object... arguments) {
    try {
      return foreign(owner).getMethod(method, parameters).invoke(receiver, arguments);
    } catch (InvocationTargetException failure) {
      throw unchecked(failure.getCause());
    } catch (ReflectiveOperationException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static Class<?> foreign(String name) {
    return Class.forName(Object.class.getModule(), "java.lang.foreign." + name);
  }

  private static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException plain
        ? plain
        : new UndeclaredThrowableException(failure);
  }
}

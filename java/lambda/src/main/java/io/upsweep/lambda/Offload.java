package io.upsweep.lambda;

import io.upsweep.Device;
import io.upsweep.lambda.translate.Callee;
import io.upsweep.lambda.translate.Input;
import io.upsweep.lambda.translate.Recipe;
import io.upsweep.lambda.translate.Recipe.Form;
import io.upsweep.lambda.translate.Translation;
import io.upsweep.lambda.translate.Untranslatable;
import java.lang.invoke.MethodHandleInfo;
import java.util.OptionalLong;

/**
 * For Upsweep's agent: an ordinary lambda of a program that knows nothing of Upsweep, taken only if
 * its iterations are provably independent. Any thread may use it.
 */
public final class Offload {
  /** What the program does with the lambda, whose parameter is an int index. */
  public enum Shape {
    FOR_EACH(null, void.class),
    SET_INTS(int[].class, void.class),
    SET_LONGS(long[].class, void.class),
    SET_DOUBLES(double[].class, void.class),
    SUM_INTS(null, int.class),
    SUM_LONGS(null, long.class);

    private final Class<?> target;
    private final Class<?> sum;

    Shape(Class<?> target, Class<?> sum) {
      this.target = target;
      this.sum = sum;
    }

    private Recipe recipe(Callee function) {
      Callee plus =
          switch (this) {
            case SUM_INTS ->
                new Callee(MethodHandleInfo.REF_invokeStatic, Integer.class, "sum", "(II)I", 0);
            case SUM_LONGS ->
                new Callee(MethodHandleInfo.REF_invokeStatic, Long.class, "sum", "(JJ)J", 0);
            default -> null;
          };
      Form form = plus == null ? Form.LINE : Form.REDUCE;
      return new Recipe(form, int.class, null, function, target, sum, plus);
    }
  }

  private final Program program;

  private Offload(Program program) {
    this.program = program;
  }

  /**
   * Translates a lambda. Loads no natives, and initialises no class of the program's.
   *
   * @param implementation the method that the lambda's call site names
   * @param capturedCount the number of the call site's parameters
   */
  public static Offload of(
      Shape shape, MethodHandleInfo implementation, int capturedCount, boolean allowInexactMath) {
    Callee function =
        new Callee(
            implementation.getReferenceKind(),
            implementation.getDeclaringClass(),
            implementation.getName(),
            implementation.getMethodType().toMethodDescriptorString(),
            capturedCount);
    try {
      Program program = Program.of(shape.recipe(function));
      Translation translation = program.translation;
      if (translation.strayStore() != null) {
        throw translation.strayStore();
      } else if (translation.inexactCall() != null && !allowInexactMath) {
        throw translation.inexactCall();
      }
      for (Input input : translation.inputs()) {
        if (input.kind == Input.Kind.DEVICE_ARRAY) {
          throw new Untranslatable("uses a device array");
        } else if (input.isWritten() && input.isReachedElsewhere()) {
          throw new Untranslatable("reads elements that other iterations write");
        }
      }
      return new Offload(program);
    } catch (Untranslatable refusal) {
      return new Offload(Program.refused(refusal));
    }
  }

  /** Returns why the lambda is not taken, with the line, or null. The rest needs it to be null. */
  public String refusal() {
    return program.refusal == null ? null : program.refusal.sentence();
  }

  /** Compiles the kernel, and throws as {@link io.upsweep.Kernel#compile} does. */
  public void prepare() {
    program.kernels();
  }

  /** Returns the bytes that {@link #run} would copy, both ways together. */
  public long bytesMoved(Object[] captured, Object target, int from, int to) {
    return bind(captured, target, from, to).heap.bytesMoved();
  }

  /**
   * Runs the loop on a GPU. Only a {@link io.upsweep.PartlyWrittenException} leaves it half done.
   *
   * @param target the array of a SET shape, else null
   * @return the sum, or 0 if the shape has none; empty, with nothing changed, if an iteration
   *     throws, something is null or overridden, or two names for one array make iterations depend
   *     on each other
   */
  public OptionalLong run(Device gpu, Object[] captured, Object target, int from, int to) {
    if (from >= to) {
      return OptionalLong.of(0);
    }
    GpuRun run = bind(captured, target, from, to);
    if (run.obstacle != null || run.heap.mayShareElements() || !run.heap.takeRows()) {
      return OptionalLong.empty();
    }
    Class<?> sum = program.recipe.value();
    int width = program.translation.width();
    Launch launch =
        sum == void.class ? Launch.line(from, to, width) : Launch.reduce(from, to, null, width);
    Outcome outcome = run.run(gpu, true, new Launch[] {launch});
    if (outcome.failure() != null) {
      return OptionalLong.empty();
    }
    long bits = sum == void.class ? 0 : outcome.bits();
    return OptionalLong.of(sum == int.class ? (int) bits : bits);
  }

  private GpuRun bind(Object[] captured, Object target, int from, int to) {
    Object[] all = program.recipe.newCaptured(null, target);
    System.arraycopy(captured, 0, all, Recipe.FIRST_CAPTURE, captured.length);
    return new GpuRun(program, all, from, to);
  }
}

package io.upsweep.lambda.translate;

import java.util.LinkedHashSet;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.Value;

/** What is known of a local variable or a stack entry before the loop runs. */
final class Operand implements Value {
  static final Operand UNSET = new Operand(Type.VOID_TYPE, Set.of(), false, false);

  private static final Type OBJECT = Type.getType(Object.class);

  /** Int, long, float, double or Object, as the JVM sees it. */
  final Type type;

  /** The inputs that a reference may be. At run time it holds the number of one. */
  final Set<Input> origins;

  /** Whether it is always the index of the iteration. */
  final boolean isLoopIndex;

  /**
   * Whether it is an int, or a long that was one. The GPU checks such an index in half the time.
   */
  final boolean fitsInt;

  private Operand(Type type, Set<Input> origins, boolean isLoopIndex, boolean fitsInt) {
    this.fitsInt = fitsInt || type.getSort() == Type.INT;
    this.type = type;
    this.origins = origins;
    this.isLoopIndex = isLoopIndex;
  }

  static Operand of(Type type) {
    return new Operand(onStack(type), Set.of(), false, false);
  }

  static Operand of(Input input) {
    return input.kind == Input.Kind.SCALAR
        ? of(input.type)
        : new Operand(OBJECT, Set.of(input), false, false);
  }

  static Operand loopIndex(Type type) {
    return new Operand(type, Set.of(), true, false);
  }

  static Type onStack(Type type) {
    return switch (type.getSort()) {
      case Type.BOOLEAN, Type.CHAR, Type.BYTE, Type.SHORT -> Type.INT_TYPE;
      case Type.ARRAY, Type.OBJECT -> OBJECT;
      default -> type;
    };
  }

  /** Returns this as a parameter of that type, which a method reference may have widened. */
  Operand as(Type parameter) {
    Type wanted = onStack(parameter);
    if (wanted.equals(type)) {
      return this;
    }
    if (wanted.equals(OBJECT) || type.equals(OBJECT)) {
      throw new Untranslatable("boxes a number");
    }
    return wanted.equals(Type.LONG_TYPE)
        ? new Operand(wanted, origins, isLoopIndex, true)
        : of(wanted);
  }

  /** Returns what holds where two paths meet: this very object, if nothing changes. */
  Operand or(Operand other) {
    if (!type.equals(other.type)) {
      return UNSET;
    }
    if (origins.containsAll(other.origins)
        && (other.isLoopIndex || !isLoopIndex)
        && (other.fitsInt || !fitsInt)) {
      return this;
    }
    Set<Input> both = new LinkedHashSet<>(origins);
    both.addAll(other.origins);
    return new Operand(type, both, isLoopIndex && other.isLoopIndex, fitsInt && other.fitsInt);
  }

  @Override
  public int getSize() {
    return Math.max(1, type.getSize());
  }
}

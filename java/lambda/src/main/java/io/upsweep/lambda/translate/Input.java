package io.upsweep.lambda.translate;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Type;

/**
 * Something that a lambda takes from outside: a captured value, a static field, or a field of
 * another input. Lambdas that we translate assign no field, so each has one value for a whole loop.
 * One translation has one instance for each.
 */
public final class Input {
  /** A loop that walks a linked structure would otherwise name fields without end. */
  private static final int MAX_DEPTH = 8;

  private final Input holder;
  private final Field field;
  private final int capture;
  private final int depth;
  private final Map<Field, Input> fields = new HashMap<>();
  final Type type;

  /** Its place among the inputs in use, or -1. */
  int number = -1;

  private boolean isRead;
  private boolean isWritten;
  private boolean isReachedElsewhere;

  private Input(Input holder, Field field, int capture, Type type) {
    this.holder = holder;
    this.field = field;
    this.capture = capture;
    this.type = type;
    this.depth = holder == null ? 0 : holder.depth + 1;
  }

  static Input captured(int capture, Type type) {
    return new Input(null, null, capture, type);
  }

  /** Stands for whatever holds the static fields. */
  static Input statics() {
    return new Input(null, null, -1, Type.VOID_TYPE);
  }

  Input field(Field member) {
    if (Modifier.isVolatile(member.getModifiers())) {
      throw new Untranslatable("reads the volatile field " + member.getName());
    }
    if (depth == MAX_DEPTH) {
      throw new Untranslatable("follows a chain of objects through the field " + member.getName());
    }
    Input known = fields.get(member);
    if (known == null) {
      known = new Input(this, member, -1, Type.getType(member.getType()));
      fields.put(member, known);
    }
    return known;
  }

  /** Returns the present value, which is null if that of any holder is. */
  public Object read(Object[] captured) {
    if (field == null) {
      return captured[capture];
    }
    boolean isStatic = Modifier.isStatic(field.getModifiers());
    Object object = isStatic ? null : holder.read(captured);
    try {
      return isStatic || object != null ? field.get(object) : null;
    } catch (IllegalAccessException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Returns whether it is a number or a boolean. */
  public boolean isScalar() {
    return type.getSort() < Type.ARRAY;
  }

  /** Returns whether it is a Java array of scalars. */
  public boolean isHeapArray() {
    return type.getSort() == Type.ARRAY && type.getDescriptor().length() == 2;
  }

  /** Returns whether it is a device array of a known element type. */
  public boolean isDeviceArray() {
    return type.getSort() == Type.OBJECT && Cpp.deviceElement(type.getInternalName()) != null;
  }

  /** Returns whether the code may read an element. */
  public boolean isRead() {
    return isRead;
  }

  /** Returns whether the code may write an element. */
  public boolean isWritten() {
    return isWritten;
  }

  /** Returns whether iteration {@code i} may read or write any element but number {@code i}. */
  public boolean isReachedElsewhere() {
    return isReachedElsewhere;
  }

  void noteAccess(boolean writes, boolean atLoopIndex) {
    isWritten |= writes;
    isRead |= !writes;
    isReachedElsewhere |= !atLoopIndex;
  }

  Type elementType() {
    return isHeapArray() ? type.getElementType() : Cpp.deviceElement(type.getInternalName());
  }

  /** Its name in the generated code. */
  String name() {
    return "v" + number;
  }
}

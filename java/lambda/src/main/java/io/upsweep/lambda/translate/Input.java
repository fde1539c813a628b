package io.upsweep.lambda.translate;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;

/**
 * Something that a lambda takes from outside: a captured value, a static field, a field of another
 * input, or any row of an input with two dimensions. Lambdas that we translate assign no field, so
 * each has one value for a whole loop. One translation has one instance for each.
 */
public final class Input {
  /** How an input reaches a kernel. */
  public enum Kind {
    SCALAR(1),
    DEVICE_ARRAY(2),
    HEAP_ARRAY(4),
    /** A heap array of two dimensions. */
    ROWS(4),
    /** Anything else, of which only fields can be used. */
    OBJECT(0);

    public final int parameters;

    Kind(int parameters) {
      this.parameters = parameters;
    }

    private static Kind of(Type type) {
      if (type.getSort() == Type.OBJECT) {
        return Cpp.deviceElement(type.getInternalName()) == null ? OBJECT : DEVICE_ARRAY;
      } else if (type.getSort() != Type.ARRAY) {
        return SCALAR;
      } else if (type.getElementType().getSort() == Type.OBJECT || type.getDimensions() > 2) {
        return OBJECT;
      }
      return type.getDimensions() == 1 ? HEAP_ARRAY : ROWS;
    }
  }

  /** A loop that walks a linked structure would otherwise name fields without end. */
  private static final int MAX_DEPTH = 8;

  private final Input holder;
  private final Field field;
  private final int capture;
  private final int depth;
  private final Map<Field, Input> fields = new HashMap<>();
  private final List<Code> overridableCalls = new ArrayList<>();
  final Type type;

  public final Kind kind;

  /** Its place among the inputs in use, or -1. */
  int number = -1;

  private Input row;

  /** The latest class that was found to override none of the calls. */
  private volatile Class<?> checkedClass;

  private boolean isRead;
  private boolean isWritten;
  private boolean isReachedElsewhere;

  private Input(Input holder, Field field, int capture, Type type) {
    this.holder = holder;
    this.field = field;
    this.capture = capture;
    this.type = type;
    this.kind = Kind.of(type);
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

  /** Stands for all rows of an array of arrays, which gets their number and their accesses. */
  Input row() {
    if (kind != Kind.ROWS) {
      throw new Untranslatable("uses an array of objects, or one of more than two dimensions");
    }
    if (row == null) {
      row = new Input(this, null, -1, Type.getType(type.getDescriptor().substring(1)));
    }
    return row;
  }

  boolean isRow() {
    return holder != null && holder.row == this;
  }

  /** Returns what a launch passes for it. */
  Input whole() {
    return isRow() ? holder : this;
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

  /** Returns the name of a method that was translated but that this value overrides, or null. */
  public String overriddenBy(Object value) {
    if (value.getClass() != checkedClass) {
      for (Code method : overridableCalls) {
        if (method.isOverriddenIn(value.getClass())) {
          return method.owner().getSimpleName() + "." + method.method().name;
        }
      }
      checkedClass = value.getClass();
    }
    return null;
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
    whole().isWritten |= writes;
    whole().isRead |= !writes;
    whole().isReachedElsewhere |= !atLoopIndex;
  }

  void noteOverridableCall(Code method) {
    overridableCalls.add(method);
  }

  Type elementType() {
    return kind == Kind.DEVICE_ARRAY
        ? Cpp.deviceElement(type.getInternalName())
        : type.getElementType();
  }

  /** Its name in the generated code. */
  String name() {
    return "v" + number;
  }
}

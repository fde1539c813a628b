package io.upsweep.lambda.translate;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/**
 * Writes the bytecode between a kernel and a lambda, so that it is translated like any other. It
 * leaves out widening conversions, which C++ makes as Java does.
 */
final class Glue {
  private static final int MAX_STACK_BESIDE_LOCALS = 8;

  private final Unit unit;
  private final MethodNode method = new MethodNode(Opcodes.ACC_STATIC, "glue", "()V", null, null);
  private final List<Type> types = new ArrayList<>();
  private final List<Operand> operands = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>(List.of("it"));
  private Class<?> callee = Glue.class;

  Glue(Unit unit) {
    this.unit = unit;
  }

  /** Pushes something that the kernel has. */
  void push(Operand operand, Type type, String expression) {
    method.visitVarInsn(type.getOpcode(Opcodes.ILOAD), method.maxLocals);
    method.maxLocals += type.getSize();
    types.add(type);
    operands.add(operand);
    arguments.add(expression);
  }

  Input pushCaptured(int capture, Type type) {
    Input input = Input.captured(capture, type);
    push(Operand.of(input), type, unit.valueOf(input));
    return input;
  }

  void pushCapturesOf(Callee function, int firstCapture) {
    int capture = firstCapture;
    for (Type type : function.capturedTypes()) {
      pushCaptured(capture++, type);
    }
  }

  void call(Callee function) {
    callee = function.owner();
    method.instructions.add(function.invocation());
    if (Type.getReturnType(function.descriptor()).getSort() >= Type.ARRAY) {
      throw new Untranslatable("returns an object");
    }
  }

  void loadFrom(Input array) {
    access(
        array,
        Opcodes.IALOAD,
        "get",
        Type.getMethodDescriptor(array.elementType(), Type.LONG_TYPE));
  }

  void storeTo(Input array) {
    String descriptor =
        Type.getMethodDescriptor(Type.VOID_TYPE, Type.LONG_TYPE, array.elementType());
    access(array, Opcodes.IASTORE, "set", descriptor);
  }

  /** Translates the glue and all that it calls, and defines a C++ function with that signature. */
  void define(Input statics, Type result, String signature) {
    method.visitInsn(result.getOpcode(Opcodes.IRETURN));
    method.desc = Type.getMethodDescriptor(result, types.toArray(new Type[0]));
    method.maxStack = method.maxLocals + MAX_STACK_BESIDE_LOCALS;
    Flow flow = Flow.of(Code.glue(callee, method), statics, operands);
    String call =
        new FunctionWriter(unit, flow, 1).write() + "(" + String.join(", ", arguments) + ")";
    String body = result.getSort() == Type.VOID ? call + ";\n  return 0;" : "return " + call + ";";
    unit.define("Value " + signature + " {\n  " + body + "\n}");
  }

  private void access(Input array, int intOpcode, String name, String descriptor) {
    if (array.kind == Input.Kind.HEAP_ARRAY) {
      method.visitInsn(array.elementType().getOpcode(intOpcode));
    } else {
      method.visitMethodInsn(
          Opcodes.INVOKEVIRTUAL, array.type.getInternalName(), name, descriptor, false);
    }
  }
}

package io.upsweep.agent.engine;

import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.SIPUSH;

import io.upsweep.agent.ArrayCall;
import io.upsweep.agent.Hooks;
import io.upsweep.agent.LoopCall;
import java.lang.reflect.Method;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The code that puts one of the {@link Hooks} before one call. It only adds instructions. */
final class Patch {
  /** More than any hook's arguments take. */
  private static final int STACK = 12;

  /** By {@link Type#getSort}, from boolean on. */
  private static final List<Class<?>> BOXES =
      List.of(
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Float.class,
          Long.class,
          Double.class);

  private final MethodNode method;
  private final MethodNode code = new MethodNode();

  /** A new local variable. */
  private record Saved(Type type, int slot) {}

  Patch(MethodNode method) {
    this.method = method;
    method.maxStack += STACK;
  }

  void hookArrayCall(MethodInsnNode call, ArrayCall kind, String site) {
    Saved[] arguments = save(Type.getArgumentTypes(call.desc));
    boolean hasRange = arguments.length > 2;
    if (hasRange) {
      load(arguments[0], arguments[1], arguments[0], arguments[1], arguments[2]);
      callHook("range", kind, site);
    } else {
      load(arguments[0]);
      callHook("whole", kind, site);
      code.visitTypeInsn(CHECKCAST, arguments[0].type().getInternalName());
    }
    if (arguments.length % 2 == 0) {
      load(arguments[arguments.length - 1]); // a prefix's operator
    }
    insertBefore(call);
  }

  void hookSetAll(MethodInsnNode call, InvokeDynamicInsnNode lambda, LoopCall kind, String site) {
    Saved[] captured = copyOperands(lambda, lambda.desc);
    Saved[] arguments = save(Type.getArgumentTypes(call.desc));
    load(arguments);
    describe(lambda, captured, kind, site);
    callHook("setAll");
    code.visitTypeInsn(CHECKCAST, arguments[0].type().getInternalName());
    load(arguments[1]);
    insertBefore(call);
  }

  void hookPipeline(Pipeline pipeline, String site) {
    InvokeDynamicInsnNode lambda = pipeline.lambda();
    Saved[] bounds = copyOperands(pipeline.range(), pipeline.range().desc);
    Saved[] captured = copyOperands(lambda, lambda.desc);
    Saved function = save(Type.getReturnType(lambda.desc))[0];
    boolean endTakesFunction = pipeline.call() == LoopCall.FOR_EACH;
    if (!endTakesFunction) {
      load(function);
    }
    method.instructions.insert(lambda, code.instructions);

    load(bounds);
    if (pipeline.range().name.equals("rangeClosed")) {
      // If this overflows, the hook sees a range that is too short for it.
      code.visitInsn(ICONST_1);
      code.visitInsn(IADD);
    }
    load(function);
    describe(lambda, captured, pipeline.call(), site);
    callHook("stream");
    code.visitTypeInsn(CHECKCAST, pipeline.end().owner);
    if (endTakesFunction) {
      load(function);
    }
    insertBefore(pipeline.end());
  }

  /** Pushes a lambda's captured values as an array, and its site. */
  private void describe(
      InvokeDynamicInsnNode lambda, Saved[] captured, LoopCall kind, String site) {
    code.visitIntInsn(SIPUSH, captured.length);
    code.visitTypeInsn(ANEWARRAY, "java/lang/Object");
    for (int i = 0; i < captured.length; i++) {
      code.visitInsn(DUP);
      code.visitIntInsn(SIPUSH, i);
      load(captured[i]);
      box(captured[i].type());
      code.visitInsn(AASTORE);
    }
    code.visitInvokeDynamicInsn(
        "site", "()Ljava/lang/Object;", hook("site"), site, kind.ordinal(), Lambdas.bodyOf(lambda));
  }

  private void box(Type type) {
    if (type.getSort() < Type.ARRAY) {
      Type box = Type.getType(BOXES.get(type.getSort() - Type.BOOLEAN));
      String descriptor = Type.getMethodDescriptor(box, type);
      code.visitMethodInsn(INVOKESTATIC, box.getInternalName(), "valueOf", descriptor, false);
    }
  }

  private void callHook(String name, ArrayCall kind, String site) {
    Type kinds = Type.getType(ArrayCall.class);
    code.visitFieldInsn(GETSTATIC, kinds.getInternalName(), kind.name(), kinds.getDescriptor());
    code.visitLdcInsn(site);
    callHook(name);
  }

  private void callHook(String name) {
    Handle hook = hook(name);
    code.visitMethodInsn(INVOKESTATIC, hook.getOwner(), name, hook.getDesc(), false);
  }

  private static Handle hook(String name) {
    for (Method hook : Hooks.class.getMethods()) {
      if (hook.getName().equals(name)) {
        String owner = Type.getInternalName(Hooks.class);
        return new Handle(H_INVOKESTATIC, owner, name, Type.getMethodDescriptor(hook), false);
      }
    }
    throw new IllegalArgumentException(name + " is no hook");
  }

  /** Saves the operands of an instruction, which still gets them. */
  private Saved[] copyOperands(AbstractInsnNode instruction, String descriptor) {
    Saved[] operands = save(Type.getArgumentTypes(descriptor));
    load(operands);
    insertBefore(instruction);
    return operands;
  }

  /** Moves the top of the stack to new variables. */
  private Saved[] save(Type... types) {
    Saved[] saved = new Saved[types.length];
    for (int i = types.length - 1; i >= 0; i--) {
      saved[i] = new Saved(types[i], method.maxLocals);
      method.maxLocals += types[i].getSize();
      code.visitVarInsn(types[i].getOpcode(ISTORE), saved[i].slot());
    }
    return saved;
  }

  private void load(Saved... variables) {
    for (Saved variable : variables) {
      code.visitVarInsn(variable.type().getOpcode(ILOAD), variable.slot());
    }
  }

  private void insertBefore(AbstractInsnNode instruction) {
    method.instructions.insertBefore(instruction, code.instructions);
  }
}

package io.upsweep.agent.engine;

import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.IRETURN;

import io.upsweep.agent.ArrayCall;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Recognises lambdas and method references in bytecode. */
final class Lambdas {
  private Lambdas() {}

  /** Returns the instruction if it makes a lambda, else null. */
  static InvokeDynamicInsnNode madeBy(AbstractInsnNode instruction) {
    return instruction instanceof InvokeDynamicInsnNode made
            && made.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
            && made.bsm.getName().equals("metafactory")
        ? made
        : null;
  }

  /** Returns what makes the call's last argument, if that is a lambda on every path; else null. */
  static InvokeDynamicInsnNode madeJustBefore(MethodInsnNode call) {
    AbstractInsnNode before = call.getPrevious();
    while (isMarker(before)) {
      before = before.getPrevious();
    }
    return madeBy(before);
  }

  /** A label that is jumped to has a frame after it, and a frame is not a mere marker. */
  static boolean isMarker(AbstractInsnNode instruction) {
    return instruction instanceof LabelNode || instruction instanceof LineNumberNode;
  }

  static Handle bodyOf(InvokeDynamicInsnNode lambda) {
    return (Handle) lambda.bsmArgs[1];
  }

  /** Returns the prefix whose operator the lambda is exactly, or null. */
  static ArrayCall prefixFor(InvokeDynamicInsnNode lambda, Type element, ClassNode owner) {
    Handle body = bodyOf(lambda);
    String binary = Type.getMethodDescriptor(element, element, element);
    if (body.getTag() != H_INVOKESTATIC || !body.getDesc().equals(binary)) {
      return null;
    }
    if (body.getOwner().equals(owner.name)) {
      for (MethodNode method : owner.methods) {
        if (method.name.equals(body.getName()) && method.desc.equals(binary)) {
          return (method.access & ACC_SYNCHRONIZED) == 0 ? prefixFor(method, element) : null;
        }
      }
    }
    return prefixFor(body.getOwner(), body.getName());
  }

  /** The method must load both arguments, in either order, combine them and return. */
  private static ArrayCall prefixFor(MethodNode method, Type element) {
    List<AbstractInsnNode> code = new ArrayList<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (!isMarker(instruction)) {
        code.add(instruction);
      }
    }
    if (code.size() != 4
        || code.get(0).getOpcode() != element.getOpcode(ILOAD)
        || code.get(1).getOpcode() != element.getOpcode(ILOAD)
        || ((VarInsnNode) code.get(0)).var == ((VarInsnNode) code.get(1)).var
        || code.get(3).getOpcode() != element.getOpcode(IRETURN)) {
      return null;
    } else if (code.get(2) instanceof MethodInsnNode call) {
      return call.desc.equals(method.desc) ? prefixFor(call.owner, call.name) : null;
    } else if (code.get(2).getOpcode() == element.getOpcode(IADD)) {
      return ArrayCall.PREFIX_SUM;
    }
    return code.get(2).getOpcode() == element.getOpcode(IMUL) ? ArrayCall.PREFIX_PRODUCT : null;
  }

  private static ArrayCall prefixFor(String owner, String name) {
    if (!List.of("java/lang/Integer", "java/lang/Long", "java/lang/Math").contains(owner)) {
      return null;
    }
    return switch (name) {
      case "sum" -> ArrayCall.PREFIX_SUM;
      case "min" -> ArrayCall.PREFIX_MIN;
      case "max" -> ArrayCall.PREFIX_MAX;
      default -> null;
    };
  }
}

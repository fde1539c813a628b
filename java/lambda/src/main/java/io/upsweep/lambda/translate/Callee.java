package io.upsweep.lambda.translate;

import java.lang.invoke.MethodHandleInfo;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The method behind a lambda or a method reference.
 *
 * @param kind one of {@link MethodHandleInfo}'s reference kinds
 * @param captures how many of its first arguments, the receiver included, the lambda holds
 */
public record Callee(int kind, Class<?> owner, String name, String descriptor, int captures) {
  List<Type> capturedTypes() {
    List<Type> types = new ArrayList<>(List.of(Type.getArgumentTypes(descriptor)));
    if (kind != MethodHandleInfo.REF_invokeStatic) {
      types.add(0, Type.getType(owner));
    }
    return types.subList(0, captures);
  }

  MethodInsnNode invocation() {
    int opcode =
        switch (kind) {
          case MethodHandleInfo.REF_invokeStatic -> Opcodes.INVOKESTATIC;
          case MethodHandleInfo.REF_invokeSpecial -> Opcodes.INVOKESPECIAL;
          case MethodHandleInfo.REF_invokeVirtual -> Opcodes.INVOKEVIRTUAL;
          case MethodHandleInfo.REF_invokeInterface -> Opcodes.INVOKEINTERFACE;
          default -> throw new Untranslatable("makes a new " + owner.getSimpleName());
        };
    return new MethodInsnNode(opcode, Type.getInternalName(owner), name, descriptor);
  }
}

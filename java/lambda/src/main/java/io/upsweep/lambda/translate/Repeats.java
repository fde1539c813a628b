package io.upsweep.lambda.translate;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;

/** Guesses how often each instruction of a method runs in one call. */
final class Repeats {
  /** On the high side: a needless trip to the GPU loses less than a missed one. */
  private static final int UNKNOWN_TRIPS = 256;

  private Repeats() {}

  static double[] of(InsnList instructions) {
    double[] repeats = new double[instructions.size()];
    Arrays.fill(repeats, 1);
    Set<LabelNode> heads = new HashSet<>();
    for (int end = repeats.length - 1; end >= 0; end--) {
      if (instructions.get(end) instanceof JumpInsnNode jump
          && instructions.indexOf(jump.label) < end
          && heads.add(jump.label)) {
        int trips = trips(jump.label);
        for (int i = instructions.indexOf(jump.label); i <= end; i++) {
          repeats[i] *= trips;
        }
      }
    }
    return repeats;
  }

  /** A loop whose first test is against a small constant is taken to count up to it. */
  private static int trips(LabelNode head) {
    AbstractInsnNode test = head;
    while (!(test instanceof JumpInsnNode)) {
      test = test.getNext();
    }
    if (test.getOpcode() != Opcodes.IF_ICMPGE && test.getOpcode() != Opcodes.IF_ICMPGT) {
      return UNKNOWN_TRIPS;
    }
    AbstractInsnNode limit = test.getPrevious();
    if (limit instanceof IntInsnNode constant) {
      return Math.max(2, constant.operand);
    }
    int small = limit.getOpcode() - Opcodes.ICONST_0;
    return small >= 1 && small <= 5 ? Math.max(2, small) : UNKNOWN_TRIPS;
  }
}

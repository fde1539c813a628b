package io.upsweep.agent.engine;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.DLOAD;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.FLOAD;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.POP;

import io.upsweep.agent.LoopCall;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * A parallel stream over a range, with one lambda, in code that has no branch.
 *
 * @param range the call of {@code range} or {@code rangeClosed}
 * @param parallel the call of {@code parallel}
 * @param lambda what makes the function
 * @param end the call of {@code forEach} or {@code sum}
 * @param call what the whole does
 */
record Pipeline(
    MethodInsnNode range,
    MethodInsnNode parallel,
    InvokeDynamicInsnNode lambda,
    MethodInsnNode end,
    LoopCall call) {
  static final String INT_STREAM = "java/util/stream/IntStream";
  private static final String LONG_STREAM = "java/util/stream/LongStream";

  /** Returns null unless the range begins such a pipeline. */
  static Pipeline startingAt(MethodInsnNode range) {
    StringBuilder steps = new StringBuilder();
    MethodInsnNode parallel = null;
    InvokeDynamicInsnNode lambda = null;
    for (AbstractInsnNode at = next(range); at != null; at = next(at)) {
      if (!isStreamCall(at)) {
        lambda = lambda == null ? lambdaFrom(at) : null;
        if (lambda == null) {
          return null;
        }
        at = lambda;
        steps.append("f ");
        continue;
      }
      MethodInsnNode step = (MethodInsnNode) at;
      if (step.name.equals("parallel")) {
        parallel = step;
        continue;
      }
      LoopCall call = callOf(steps.append(step.name).append(' ').toString());
      if (call != null) {
        return parallel == null ? null : new Pipeline(range, parallel, lambda, step, call);
      }
    }
    return null;
  }

  private static LoopCall callOf(String steps) {
    return switch (steps) {
      case "f forEach " -> LoopCall.FOR_EACH;
      case "f map sum " -> LoopCall.SUM_INTS;
      case "f map asLongStream sum " -> LoopCall.SUM_INTS_AS_LONGS;
      case "f mapToLong sum " -> LoopCall.SUM_LONGS;
      default -> null;
    };
  }

  private static boolean isStreamCall(AbstractInsnNode instruction) {
    return instruction instanceof MethodInsnNode call
        && (call.owner.equals(INT_STREAM) || call.owner.equals(LONG_STREAM));
  }

  /** Returns the lambda that the code from here on makes without touching the stream, or null. */
  private static InvokeDynamicInsnNode lambdaFrom(AbstractInsnNode first) {
    int operands = 0;
    for (AbstractInsnNode at = first; at != null; at = next(at)) {
      InvokeDynamicInsnNode lambda = Lambdas.madeBy(at);
      if (lambda != null) {
        return Type.getArgumentCount(lambda.desc) == operands ? lambda : null;
      } else if (isLoad(at)) {
        operands++;
      } else if (operands == 0 || !isOfReceiver(at)) {
        return null;
      } else {
        operands += at.getOpcode() == DUP ? 1 : at.getOpcode() == POP ? -1 : 0;
      }
    }
    return null;
  }

  private static boolean isLoad(AbstractInsnNode instruction) {
    return switch (instruction.getOpcode()) {
      case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD, GETSTATIC -> true;
      default -> false;
    };
  }

  /** Whether it is one of those that fetch and check the receiver of {@code a.b::method}. */
  private static boolean isOfReceiver(AbstractInsnNode instruction) {
    return switch (instruction.getOpcode()) {
      case GETFIELD, DUP, POP -> true;
      case INVOKESTATIC ->
          instruction instanceof MethodInsnNode call
              && call.owner.equals("java/util/Objects")
              && call.name.equals("requireNonNull")
              && Type.getArgumentCount(call.desc) == 1;
      default -> false;
    };
  }

  private static AbstractInsnNode next(AbstractInsnNode instruction) {
    AbstractInsnNode next = instruction.getNext();
    while (Lambdas.isMarker(next)) {
      next = next.getNext();
    }
    return next;
  }
}

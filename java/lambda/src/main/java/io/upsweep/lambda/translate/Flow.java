package io.upsweep.lambda.translate;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;

/** The operands before each instruction of a method, for one call of it. */
final class Flow extends Interpreter<Operand> {
  /** Knows each instruction's result type, without a look at its operands. */
  private static final BasicInterpreter TYPES = new BasicInterpreter();

  final Code code;
  private final Input statics;
  private final Flow caller;
  private final AbstractInsnNode call;
  private final List<Operand> byLocal = new ArrayList<>();
  private Frame<Operand>[] frames;
  private Operand returned;

  private Flow(Code code, Input statics, Flow caller, AbstractInsnNode call) {
    super(Opcodes.ASM9);
    this.code = code;
    this.statics = statics;
    this.caller = caller;
    this.call = call;
  }

  static Flow of(Code code, Input statics, List<Operand> arguments) {
    return new Flow(code, statics, null, null).analyze(arguments);
  }

  Flow into(MethodInsnNode instruction, List<? extends Operand> arguments) {
    Code target = code.target(instruction);
    for (Flow active = this; active != null; active = active.caller) {
      if (active.code.isSameMethod(target)) {
        throw new Untranslatable("calls " + instruction.name + " recursively");
      }
    }
    return new Flow(target, statics, this, instruction).analyze(arguments);
  }

  /** Returns null for dead code. */
  Frame<Operand> before(AbstractInsnNode instruction) {
    return frames[code.method().instructions.indexOf(instruction)];
  }

  /** Returns what an instruction leaves on top of the stack. */
  Operand resultOf(AbstractInsnNode instruction) {
    Frame<Operand> after = new Frame<>(before(instruction));
    try {
      after.execute(instruction, this);
    } catch (AnalyzerException alreadyPassed) {
      throw new AssertionError(alreadyPassed);
    }
    return after.getStack(after.getStackSize() - 1);
  }

  Input staticField(FieldInsnNode access) {
    return statics.field(code.field(access));
  }

  /** The stack that the JVM would show at an instruction, down to the lambda. */
  List<StackTraceElement> trace(AbstractInsnNode instruction) {
    List<StackTraceElement> trace = caller == null ? new ArrayList<>() : caller.trace(call);
    StackTraceElement place = code.placeOf(instruction);
    if (place != null) {
      trace.add(0, place);
    }
    return trace;
  }

  /** Places a refusal. The insides of Java's own methods would tell the user nothing. */
  Untranslatable blame(Untranslatable refusal, AbstractInsnNode instruction) {
    if (!code.isPartOfJava()) {
      return refusal.at(code.placeOf(instruction));
    }
    String method = code.ownerName().replace('/', '.') + "." + code.method().name;
    return new Untranslatable("calls " + method + ", which has no form for the GPU");
  }

  private Flow analyze(List<? extends Operand> arguments) {
    List<Type> parameters = code.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      Operand argument = arguments.get(i).as(parameters.get(i));
      byLocal.add(argument);
      if (argument.getSize() == 2) {
        byLocal.add(Operand.UNSET);
      }
    }
    InsnList instructions = code.method().instructions;
    if (!code.method().tryCatchBlocks.isEmpty()) {
      int start = instructions.indexOf(code.method().tryCatchBlocks.get(0).start);
      throw blame(
          new Untranslatable("has a try or synchronized block"), instructions.get(start + 1));
    }
    try {
      frames = new Analyzer<>(this).analyze(code.ownerName(), code.method());
      return this;
    } catch (AnalyzerException failure) {
      throw blame(
          failure.getCause() instanceof Untranslatable refusal
              ? refusal
              : new Untranslatable("has bytecode that cannot be followed: " + failure.getMessage()),
          failure.node);
    }
  }

  @Override
  public Operand newValue(Type type) {
    return type == null ? Operand.UNSET : type.getSort() == Type.VOID ? null : Operand.of(type);
  }

  @Override
  public Operand newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return byLocal.get(local);
  }

  @Override
  public Operand newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    return instruction instanceof FieldInsnNode access
        ? Operand.of(staticField(access))
        : unknown(TYPES.newOperation(instruction));
  }

  @Override
  public Operand copyOperation(AbstractInsnNode instruction, Operand value) {
    return value;
  }

  @Override
  public Operand unaryOperation(AbstractInsnNode instruction, Operand value)
      throws AnalyzerException {
    if (instruction.getOpcode() == Opcodes.I2L) {
      return value.as(Type.LONG_TYPE);
    }
    Operand result = unknown(TYPES.unaryOperation(instruction, null));
    if (instruction.getOpcode() == Opcodes.GETFIELD) {
      Field field = code.field((FieldInsnNode) instruction);
      for (Input holder : value.origins) {
        result = result.or(Operand.of(holder.field(field)));
      }
    }
    return result;
  }

  @Override
  public Operand binaryOperation(AbstractInsnNode instruction, Operand left, Operand right)
      throws AnalyzerException {
    Operand result = unknown(TYPES.binaryOperation(instruction, null, null));
    if (instruction.getOpcode() == Opcodes.AALOAD) {
      for (Input rows : left.origins) {
        result = result.or(Operand.of(rows.row()));
      }
    }
    return result;
  }

  @Override
  public Operand ternaryOperation(
      AbstractInsnNode instruction, Operand array, Operand index, Operand value) {
    return null;
  }

  @Override
  public Operand naryOperation(AbstractInsnNode instruction, List<? extends Operand> values)
      throws AnalyzerException {
    BasicValue type = TYPES.naryOperation(instruction, null);
    if (type != null && type.isReference() && instruction instanceof MethodInsnNode invocation) {
      Operand reference = into(invocation, values).returned;
      return reference != null ? reference : unknown(type);
    }
    return unknown(type);
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, Operand value, Operand expected) {
    returned = returned == null ? value : returned.or(value);
  }

  @Override
  public Operand merge(Operand known, Operand arriving) {
    return known.or(arriving);
  }

  private static Operand unknown(BasicValue value) {
    return value == null ? null : Operand.of(value.getType());
  }
}

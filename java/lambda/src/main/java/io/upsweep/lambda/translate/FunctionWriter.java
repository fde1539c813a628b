package io.upsweep.lambda.translate;

import io.upsweep.DeviceArray;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Writes one call of a method as a C++ function: a statement for each instruction, and a goto for
 * each jump. Each call gets a function of its own, in which the arrays are known.
 */
final class FunctionWriter implements Opcodes {
  private static final List<Object> SHORT_CONSTANTS =
      List.of(-1, 0, 1, 2, 3, 4, 5, 0L, 1L, 0f, 1f, 2f, 0d, 1d);

  private final Unit unit;
  private final Flow flow;
  private final InsnList instructions;
  private final double calls;
  private final Body body;
  private final Accesses accesses;

  /** The labels that can be reached after a store to an array. */
  private final Set<LabelNode> afterStore = new HashSet<>();

  private boolean returnsAfterStore;
  private AbstractInsnNode at;

  /** {@code calls} is how often one iteration is thought to call it. */
  FunctionWriter(Unit unit, Flow flow, double calls) {
    this.unit = unit;
    this.flow = flow;
    this.calls = calls;
    this.instructions = flow.code.method().instructions;
    this.body = new Body(unit, flow);
    this.accesses = new Accesses(unit, flow, body);
  }

  /** Adds the function to the unit, after those that it calls, and returns its name. */
  String write() {
    StringBuilder parameters = new StringBuilder("Iteration& it");
    int slot = 0;
    for (Type parameter : flow.code.parameters()) {
      parameters.append(", " + Cpp.type(Operand.onStack(parameter)) + " argument" + slot);
      body.line(body.local(slot, parameter) + " = argument" + slot + ";");
      slot += parameter.getSize();
    }
    double[] repeatsPerCall = Repeats.of(instructions);
    for (at = instructions.getFirst(); at != null; at = at.getNext()) {
      body.moveTo(at, calls * repeatsPerCall[instructions.indexOf(at)]);
      try {
        step();
      } catch (Untranslatable refusal) {
        throw flow.blame(refusal, at);
      }
    }
    unit.mayHaveStored = returnsAfterStore;
    return unit.addFunction(Cpp.type(body.returnType), parameters, body.text());
  }

  private void step() {
    if (flow.before(at) == null) {
      return;
    }
    if (at instanceof LabelNode label) {
      body.line(name(label) + ":;");
      unit.mayHaveStored |= afterStore.contains(label);
    } else if (at.getOpcode() >= 0) {
      unit.countInstruction();
      instruction();
    }
  }

  private void instruction() {
    switch (at.getType()) {
      case AbstractInsnNode.VAR_INSN -> variable((VarInsnNode) at);
      case AbstractInsnNode.IINC_INSN -> {
        IincInsnNode increment = (IincInsnNode) at;
        String local = body.local(increment.var);
        body.line(local + " = java::add(" + local + ", " + increment.incr + ");");
      }
      case AbstractInsnNode.LDC_INSN -> body.result(0, Cpp.constant(((LdcInsnNode) at).cst));
      case AbstractInsnNode.FIELD_INSN -> accesses.field((FieldInsnNode) at);
      case AbstractInsnNode.METHOD_INSN -> call((MethodInsnNode) at);
      case AbstractInsnNode.JUMP_INSN -> jump((JumpInsnNode) at);
      case AbstractInsnNode.TABLESWITCH_INSN -> {
        TableSwitchInsnNode table = (TableSwitchInsnNode) at;
        List<Integer> keys = new ArrayList<>();
        for (int i = 0; i < table.labels.size(); i++) {
          keys.add(table.min + i);
        }
        choose(keys, table.labels, table.dflt);
      }
      case AbstractInsnNode.LOOKUPSWITCH_INSN -> {
        LookupSwitchInsnNode lookup = (LookupSwitchInsnNode) at;
        choose(lookup.keys, lookup.labels, lookup.dflt);
      }
      default -> simple(at.getOpcode());
    }
  }

  private void simple(int opcode) {
    switch (opcode) {
      case NOP, POP, POP2 -> {}
      case BIPUSH, SIPUSH -> body.result(0, Cpp.constant(((IntInsnNode) at).operand));
      case DUP, DUP_X1, DUP_X2 -> duplicate(1, opcode - DUP);
      case DUP2, DUP2_X1, DUP2_X2 -> duplicate(2, opcode - DUP2);
      case SWAP -> duplicate(1, 1); // The entry that this leaves on top is never read.
      case IALOAD, LALOAD, FALOAD, DALOAD, BALOAD, CALOAD, SALOAD -> accesses.load();
      case IASTORE, LASTORE, FASTORE, DASTORE, BASTORE, CASTORE, SASTORE -> accesses.store();
      case AALOAD -> accesses.row();
      case ARRAYLENGTH -> accesses.length();
      case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN -> leave(" " + body.stack(0));
      case RETURN -> leave("");
      case NEW -> throwNew((TypeInsnNode) at);
      case IDIV, LDIV, IREM, LREM -> {
        int site = body.addSite(ArithmeticException.class, "/ by zero");
        body.line("if (it.fails(" + body.stack(0) + " == 0, " + site + ")) " + body.abandon());
        apply(Formula.of(opcode), body.top(2));
      }
      default -> {
        if (opcode >= ICONST_M1 && opcode <= DCONST_1) {
          body.result(0, Cpp.constant(SHORT_CONSTANTS.get(opcode - ICONST_M1)));
        } else {
          Formula formula = formula();
          apply(formula, body.top(formula.operands()));
        }
      }
    }
  }

  private Formula formula() {
    Formula formula = Formula.of(at.getOpcode());
    if (formula != null) {
      return formula;
    }
    throw new Untranslatable(
        switch (at.getOpcode()) {
          case NEWARRAY, ANEWARRAY, MULTIANEWARRAY -> "makes an array";
          case AASTORE -> "assigns to an array of objects or of arrays";
          case INVOKEDYNAMIC -> "joins strings, makes a lambda or switches on a type";
          case ACONST_NULL -> "uses null";
          case IF_ACMPEQ, IF_ACMPNE -> "compares references";
          case CHECKCAST, INSTANCEOF -> "tests the class of an object";
          case ATHROW -> "throws an exception that it did not just make";
          default -> "uses the JVM's instruction " + at.getOpcode();
        });
  }

  private void variable(VarInsnNode access) {
    if (access.getOpcode() <= ALOAD) {
      body.result(0, body.local(access.var));
    } else {
      body.line(body.local(access.var, body.operand(0).type) + " = " + body.stack(0) + ";");
    }
  }

  /** Copies the top words to below the words under them. */
  private void duplicate(int words, int wordsUnder) {
    int copied = body.entriesIn(0, words);
    int moved = copied + body.entriesIn(copied, wordsUnder);
    for (int depth = 0; depth < moved; depth++) {
      Type type = body.operand(depth).type;
      body.line(body.stack(depth - copied, type) + " = " + body.stack(depth) + ";");
    }
    for (int depth = 0; depth < copied && moved > copied; depth++) {
      Type type = body.operand(depth).type;
      String copy = body.stack(depth - copied, type);
      body.line(body.stack(depth + moved - copied, type) + " = " + copy + ";");
    }
  }

  private void jump(JumpInsnNode jump) {
    Formula condition = formula();
    body.charge(condition.cost());
    String test = Cpp.fill(condition.pattern(), body.top(condition.operands()));
    if (jump.getOpcode() == GOTO) {
      body.line(goTo(jump.label));
      unit.mayHaveStored = false;
    } else {
      body.line("if (" + test + ") " + goTo(jump.label));
    }
  }

  private void choose(List<Integer> keys, List<LabelNode> labels, LabelNode otherwise) {
    body.line("switch (" + body.stack(0) + ") {");
    for (int i = 0; i < keys.size(); i++) {
      body.line("  case " + Cpp.constant(keys.get(i)) + ": " + goTo(labels.get(i)));
    }
    body.line("  default: " + goTo(otherwise));
    body.line("}");
    unit.mayHaveStored = false;
  }

  private String goTo(LabelNode label) {
    unit.mayBatch &= instructions.indexOf(label) > instructions.indexOf(at);
    if (unit.mayHaveStored) {
      afterStore.add(label);
    }
    return "goto " + name(label) + ";";
  }

  private void leave(String value) {
    body.line("return" + value + ";");
    returnsAfterStore |= unit.mayHaveStored;
    unit.mayHaveStored = false;
  }

  private void call(MethodInsnNode call) {
    Formula formula = Formula.of(call);
    if (formula != null) {
      List<String> operands = body.top(formula.operands());
      Type[] parameters = Type.getArgumentTypes(call.desc);
      for (int i = 0; i < parameters.length; i++) { // A method reference may have to widen.
        operands.set(i, Cpp.type(parameters[i]) + "(" + operands.get(i) + ")");
      }
      if (!formula.isExact()) {
        unit.noteInexact(call.name, flow.trace(call));
      }
      apply(formula, operands);
    } else if (DeviceArray.class.isAssignableFrom(flow.code.resolve(call.owner))) {
      switch (call.name) {
        case "get" -> accesses.load();
        case "set" -> accesses.store();
        case "length" -> accesses.length();
        default -> throw new Untranslatable("calls " + call.name + " on a device array");
      }
    } else {
      callHelper(call);
    }
  }

  private void callHelper(MethodInsnNode call) {
    int count = Type.getArgumentCount(call.desc) + (call.getOpcode() == INVOKESTATIC ? 0 : 1);
    List<Operand> arguments = new ArrayList<>();
    for (int depth = count - 1; depth >= 0; depth--) {
      arguments.add(body.operand(depth));
    }
    Flow helper = flow.into(call, arguments);
    if (call.getOpcode() == INVOKESTATIC) {
      unit.classes.add(helper.code.owner());
    } else {
      for (Input receiver : accesses.origins(count - 1)) {
        if (helper.code.isOverridable()) {
          receiver.noteOverridableCall(helper.code);
        }
      }
    }
    String function = new FunctionWriter(unit, helper, body.repeats()).write();
    List<String> names = body.top(count);
    names.add(0, "it");
    String invocation = function + "(" + String.join(", ", names) + ")";
    if (call.desc.endsWith(")V")) {
      body.line(invocation + ";");
    } else {
      body.result(count, invocation);
    }
    body.line("if (it.has_stopped()) " + body.abandon());
  }

  /** Takes {@code throw new E()} and {@code throw new E("text")} in one go. */
  private void throwNew(TypeInsnNode creation) {
    AbstractInsnNode next = following(following(creation));
    String message = null;
    if (next instanceof LdcInsnNode constant && constant.cst instanceof String text) {
      message = text;
      next = following(next);
    }
    Class<?> made = flow.code.resolve(creation.desc);
    if (!Throwable.class.isAssignableFrom(made)) {
      throw new Untranslatable("makes a new " + made.getSimpleName());
    }
    if (next.getOpcode() != INVOKESPECIAL || following(next).getOpcode() != ATHROW) {
      throw new Untranslatable("makes an exception from more than a constant message");
    }
    body.line("it.fails(true, " + body.addSite(made, message) + ");");
    body.line(body.abandon());
    unit.mayHaveStored = false;
    at = following(next);
  }

  private void apply(Formula formula, List<String> operands) {
    body.charge(formula.cost());
    body.result(operands.size(), Cpp.fill(formula.pattern(), operands));
  }

  private String name(LabelNode label) {
    return "at" + instructions.indexOf(label);
  }

  private static AbstractInsnNode following(AbstractInsnNode instruction) {
    AbstractInsnNode next = instruction.getNext();
    return next.getOpcode() < 0 ? following(next) : next;
  }
}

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
import org.objectweb.asm.tree.analysis.Frame;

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
  private final Variables variables = new Variables();
  private final StringBuilder body = new StringBuilder();
  private final Type returnType;

  /** The labels that can be reached after a store to an array. */
  private final Set<LabelNode> afterStore = new HashSet<>();

  private boolean returnsAfterStore;
  private AbstractInsnNode at;
  private double repeats;

  /** {@code calls} is how often one iteration is thought to call it. */
  FunctionWriter(Unit unit, Flow flow, double calls) {
    this.unit = unit;
    this.flow = flow;
    this.calls = calls;
    this.instructions = flow.code.method().instructions;
    this.returnType = Operand.onStack(Type.getReturnType(flow.code.method().desc));
  }

  /** Adds the function to the unit, after those that it calls, and returns its name. */
  String write() {
    StringBuilder parameters = new StringBuilder("Iteration& it");
    int slot = 0;
    for (Type parameter : flow.code.parameters()) {
      parameters.append(", " + Cpp.type(Operand.onStack(parameter)) + " argument" + slot);
      line(variables.local(slot, parameter) + " = argument" + slot + ";");
      slot += parameter.getSize();
    }
    double[] repeatsPerCall = Repeats.of(instructions);
    for (at = instructions.getFirst(); at != null; at = at.getNext()) {
      repeats = calls * repeatsPerCall[instructions.indexOf(at)];
      try {
        step();
      } catch (Untranslatable refusal) {
        throw flow.blame(refusal, at);
      }
    }
    unit.mayHaveStored = returnsAfterStore;
    return unit.addFunction(Cpp.type(returnType), parameters, variables.declarations() + body);
  }

  private void step() {
    Frame<Operand> frame = flow.before(at);
    if (frame == null) {
      return;
    }
    variables.moveTo(frame);
    if (at instanceof LabelNode label) {
      body.append(name(label) + ":;\n");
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
        String local = variables.local(increment.var);
        line(local + " = java::add(" + local + ", " + increment.incr + ");");
      }
      case AbstractInsnNode.LDC_INSN -> result(0, Cpp.constant(((LdcInsnNode) at).cst));
      case AbstractInsnNode.FIELD_INSN -> field((FieldInsnNode) at);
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
      case BIPUSH, SIPUSH -> result(0, Cpp.constant(((IntInsnNode) at).operand));
      case DUP, DUP_X1, DUP_X2 -> duplicate(1, opcode - DUP);
      case DUP2, DUP2_X1, DUP2_X2 -> duplicate(2, opcode - DUP2);
      case SWAP -> duplicate(1, 1); // The entry that this leaves on top is never read.
      case IALOAD, LALOAD, FALOAD, DALOAD, BALOAD, CALOAD, SALOAD -> load();
      case IASTORE, LASTORE, FASTORE, DASTORE, BASTORE, CASTORE, SASTORE -> store();
      case ARRAYLENGTH -> length();
      case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN -> leave(" " + variables.stack(0));
      case RETURN -> leave("");
      case NEW -> throwNew((TypeInsnNode) at);
      case IDIV, LDIV, IREM, LREM -> {
        int site = addSite(ArithmeticException.class, "/ by zero");
        line("if (it.fails(" + variables.stack(0) + " == 0, " + site + ")) " + abandon());
        apply(Formula.of(opcode), variables.top(2));
      }
      default -> {
        if (opcode >= ICONST_M1 && opcode <= DCONST_1) {
          result(0, Cpp.constant(SHORT_CONSTANTS.get(opcode - ICONST_M1)));
        } else {
          Formula formula = formula();
          apply(formula, variables.top(formula.operands()));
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
          case AALOAD, AASTORE -> "uses an array of objects or of arrays";
          case INVOKEDYNAMIC -> "joins strings, makes a lambda or switches on a type";
          case ACONST_NULL, IFNULL, IFNONNULL -> "uses null";
          case IF_ACMPEQ, IF_ACMPNE -> "compares references";
          case CHECKCAST, INSTANCEOF -> "tests the class of an object";
          case ATHROW -> "throws an exception that it did not just make";
          default -> "uses the JVM's instruction " + at.getOpcode();
        });
  }

  private void variable(VarInsnNode access) {
    if (access.getOpcode() <= ALOAD) {
      result(0, variables.local(access.var));
    } else {
      line(
          variables.local(access.var, variables.operand(0).type)
              + " = "
              + variables.stack(0)
              + ";");
    }
  }

  /** Copies the top words to below the words under them. */
  private void duplicate(int words, int wordsUnder) {
    int copied = variables.entriesIn(0, words);
    int moved = copied + variables.entriesIn(copied, wordsUnder);
    for (int depth = 0; depth < moved; depth++) {
      Type type = variables.operand(depth).type;
      line(variables.stack(depth - copied, type) + " = " + variables.stack(depth) + ";");
    }
    for (int depth = 0; depth < copied && moved > copied; depth++) {
      Type type = variables.operand(depth).type;
      String copy = variables.stack(depth - copied, type);
      line(variables.stack(depth + moved - copied, type) + " = " + copy + ";");
    }
  }

  private void jump(JumpInsnNode jump) {
    Formula condition = formula();
    unit.cost += repeats * condition.cost();
    String test = Cpp.fill(condition.pattern(), variables.top(condition.operands()));
    if (jump.getOpcode() == GOTO) {
      line(goTo(jump.label));
      unit.mayHaveStored = false;
    } else {
      line("if (" + test + ") " + goTo(jump.label));
    }
  }

  private void choose(List<Integer> keys, List<LabelNode> labels, LabelNode otherwise) {
    line("switch (" + variables.stack(0) + ") {");
    for (int i = 0; i < keys.size(); i++) {
      line("  case " + Cpp.constant(keys.get(i)) + ": " + goTo(labels.get(i)));
    }
    line("  default: " + goTo(otherwise));
    line("}");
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
    line("return" + value + ";");
    returnsAfterStore |= unit.mayHaveStored;
    unit.mayHaveStored = false;
  }

  private void field(FieldInsnNode access) {
    switch (access.getOpcode()) {
      case GETSTATIC -> result(0, unit.valueOf(flow.staticField(access)));
      case GETFIELD -> {
        for (Input holder : origins(0)) {
          String value = unit.valueOf(holder.field(flow.code.field(access)));
          line(guard(0, holder) + target(1) + " = " + value + ";");
        }
      }
      default -> throw new Untranslatable("assigns the field " + access.name);
    }
  }

  private void call(MethodInsnNode call) {
    Formula formula = Formula.of(call);
    if (formula != null) {
      List<String> operands = variables.top(formula.operands());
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
        case "get" -> load();
        case "set" -> store();
        case "length" -> length();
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
      arguments.add(variables.operand(depth));
    }
    if (call.getOpcode() != INVOKESTATIC) {
      origins(count - 1);
    }
    String function = new FunctionWriter(unit, flow.into(call, arguments), repeats).write();
    List<String> names = variables.top(count);
    names.add(0, "it");
    String invocation = function + "(" + String.join(", ", names) + ")";
    if (call.desc.endsWith(")V")) {
      line(invocation + ";");
    } else {
      result(count, invocation);
    }
    line("if (it.has_stopped()) " + abandon());
  }

  private void load() {
    Operand index = variables.operand(0);
    for (Input array : arrays(1)) {
      String read = "it.in." + array.name() + ".load(" + variables.stack(0) + ")";
      String statement = "{ " + check(array, 0) + " " + target(2) + " = " + read + "; }";
      String fetched = unit.noteLoad(array, index.isLoopIndex);
      if (fetched != null) {
        statement = "{ if (it.batch) " + target(2) + " = " + fetched + "; else " + statement + " }";
      }
      line(guard(1, array) + statement);
    }
    unit.cost += repeats;
  }

  private void store() {
    Operand index = variables.operand(1);
    String operands = "(" + variables.stack(1) + ", " + variables.stack(0);
    for (Input array : arrays(2)) {
      String deferred = unit.noteStore(array, index.isLoopIndex, flow.trace(at));
      line(guard(2, array) + "{");
      line("  " + check(array, 1));
      line("  if (it.batch) " + deferred + operands + ", it.lane);");
      line("  else it.in." + array.name() + ".store" + operands + ");");
      line("}");
    }
    unit.cost += repeats;
  }

  private void length() {
    for (Input array : arrays(0)) {
      line(guard(0, array) + target(1) + " = it.in." + array.name() + ".length;");
    }
  }

  private String check(Input array, int indexDepth) {
    Class<?> thrown =
        array.isHeapArray()
            ? ArrayIndexOutOfBoundsException.class
            : IndexOutOfBoundsException.class;
    String site = Integer.toString(addSite(thrown, FaultSite.OUT_OF_BOUNDS));
    return Cpp.fill(
        "if (it.fails(!it.in.$0.has($1), $2, $1, it.in.$0.length)) $3",
        List.of(array.name(), variables.stack(indexDepth), site, abandon()));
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
    line("it.fails(true, " + addSite(made, message) + ");");
    line(abandon());
    unit.mayHaveStored = false;
    at = following(next);
  }

  private Set<Input> arrays(int depth) {
    Set<Input> arrays = origins(depth);
    for (Input array : arrays) {
      if (!array.isHeapArray() && !array.isDeviceArray()) {
        throw new Untranslatable("uses a " + array.type.getClassName() + " as an array");
      }
    }
    return arrays;
  }

  /** Returns the inputs that a stack entry may be, which the launch then knows not to be null. */
  private Set<Input> origins(int depth) {
    Set<Input> origins = variables.operand(depth).origins;
    if (origins.isEmpty()) {
      throw new Untranslatable("uses an object that it has not captured");
    }
    for (Input origin : origins) {
      unit.use(origin);
    }
    return origins;
  }

  /** Starts the branch for one of the inputs that a stack entry may be. */
  private String guard(int depth, Input origin) {
    Set<Input> origins = variables.operand(depth).origins;
    if (origins.size() == 1) {
      return "";
    }
    String test = "if (" + variables.stack(depth) + " == " + origin.number + ") ";
    return origins.iterator().next() == origin ? test : "else " + test;
  }

  private void apply(Formula formula, List<String> operands) {
    unit.cost += repeats * formula.cost();
    result(operands.size(), Cpp.fill(formula.pattern(), operands));
  }

  private void result(int operands, String expression) {
    line(target(operands) + " = " + expression + ";");
  }

  /** The variable for the result of an instruction that takes so many operands. */
  private String target(int operands) {
    return variables.stack(operands - 1, flow.resultOf(at).type);
  }

  private int addSite(Class<?> thrown, String message) {
    return unit.addSite(FaultSite.of(thrown, message, flow.trace(at)));
  }

  private String abandon() {
    return returnType.getSort() == Type.VOID ? "return;" : "return 0;";
  }

  private String name(LabelNode label) {
    return "at" + instructions.indexOf(label);
  }

  private void line(String statement) {
    body.append("  ").append(statement).append('\n');
  }

  private static AbstractInsnNode following(AbstractInsnNode instruction) {
    AbstractInsnNode next = instruction.getNext();
    return next.getOpcode() < 0 ? following(next) : next;
  }
}

package io.upsweep.lambda.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * The C++ of one function so far, and the instruction that it has come to. There is a variable for
 * each type that a local or a place on the JVM's stack ever has; the compiler makes them registers.
 */
final class Body {
  final Type returnType;
  private final Unit unit;
  private final Flow flow;
  private final Map<String, String> types = new TreeMap<>();
  private final StringBuilder statements = new StringBuilder();
  private AbstractInsnNode at;
  private Frame<Operand> frame;
  private double repeats;

  Body(Unit unit, Flow flow) {
    this.unit = unit;
    this.flow = flow;
    this.returnType = Operand.onStack(Type.getReturnType(flow.code.method().desc));
  }

  /** {@code timesRun} is how often one iteration is thought to run the instruction. */
  void moveTo(AbstractInsnNode instruction, double timesRun) {
    at = instruction;
    frame = flow.before(instruction);
    repeats = timesRun;
  }

  double repeats() {
    return repeats;
  }

  void charge(int operations) {
    unit.cost += repeats * operations;
  }

  void line(String statement) {
    statements.append("  ").append(statement).append('\n');
  }

  void result(int operands, String expression) {
    line(target(operands) + " = " + expression + ";");
  }

  /** The variable for the result of an instruction that takes so many operands. */
  String target(int operands) {
    return stack(operands - 1, flow.resultOf(at).type);
  }

  List<StackTraceElement> trace() {
    return flow.trace(at);
  }

  int addSite(Class<?> thrown, String message) {
    return unit.addSite(FaultSite.of(thrown, message, trace()));
  }

  /** The statement that leaves the function after a fault. */
  String abandon() {
    return returnType.getSort() == Type.VOID ? "return;" : "return 0;";
  }

  String local(int slot, Type type) {
    return declare("local", slot, type);
  }

  String local(int slot) {
    return local(slot, frame.getLocal(slot).type);
  }

  /** Depth 0 is the top of the stack before the instruction, and -1 the place above it. */
  String stack(int depth, Type type) {
    return declare("stack", frame.getStackSize() - 1 - depth, type);
  }

  String stack(int depth) {
    return stack(depth, operand(depth).type);
  }

  /** A stack entry as an array's index, in the narrowest type that holds it. */
  String index(int depth) {
    return operand(depth).fitsInt ? "int(" + stack(depth) + ")" : stack(depth);
  }

  Operand operand(int depth) {
    return frame.getStack(frame.getStackSize() - 1 - depth);
  }

  /** The topmost entries, in the order in which they were pushed. */
  List<String> top(int count) {
    List<String> names = new ArrayList<>();
    for (int depth = count - 1; depth >= 0; depth--) {
      names.add(stack(depth));
    }
    return names;
  }

  /** Returns how many entries, from a depth down, fill so many of the JVM's words. */
  int entriesIn(int depth, int words) {
    return words <= 0 ? 0 : 1 + entriesIn(depth + 1, words - operand(depth).getSize());
  }

  String text() {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, String> variable : types.entrySet()) {
      text.append("  " + variable.getValue() + " " + variable.getKey() + "{};\n");
    }
    return text.append(statements).toString();
  }

  private String declare(String kind, int place, Type type) {
    Type held = Operand.onStack(type);
    String name = kind + place + held.getDescriptor().charAt(0);
    types.put(name, Cpp.type(held));
    return name;
  }
}

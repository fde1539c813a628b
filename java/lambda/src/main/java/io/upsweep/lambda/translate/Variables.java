package io.upsweep.lambda.translate;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * The C++ variables of one function: one for each type that a local variable or a place on the
 * JVM's stack ever has. The C++ compiler turns them into registers.
 */
final class Variables {
  private final Map<String, String> types = new TreeMap<>();
  private Frame<Operand> frame;

  void moveTo(Frame<Operand> current) {
    frame = current;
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

  String declarations() {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, String> variable : types.entrySet()) {
      text.append("  " + variable.getValue() + " " + variable.getKey() + "{};\n");
    }
    return text.toString();
  }

  private String declare(String kind, int place, Type type) {
    Type held = Operand.onStack(type);
    String name = kind + place + held.getDescriptor().charAt(0);
    types.put(name, Cpp.type(held));
    return name;
  }
}

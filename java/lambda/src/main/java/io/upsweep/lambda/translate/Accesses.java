package io.upsweep.lambda.translate;

import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;

/**
 * Writes the instructions that reach a field or an array, with a branch for each input that the
 * reference may be. A reference holds the input's number, and in its upper half that of a row.
 */
final class Accesses {
  // $0 is the array, $1 the index, $2 the check, $3 the value or the result, and $4 a batch's part.
  private static final String LOAD = "{ $2 $3 = it.batch ? $0.load_nearest($1) : $0.load($1); }";
  private static final String LOAD_OWN =
      "{ if (it.batch) $3 = it.batch->$4.values[it.lane]; else { $2 $3 = $0.load($1); } }";
  private static final String STORE =
      "{ $2 if (it.batch) it.batch->$4.put($1, $3, it.lane); else $0.store($1, $3); }";
  private static final String ROW = "{ $2 $3 = jlong($1) << 32 | $4; }";

  private final Unit unit;
  private final Flow flow;
  private final Body body;

  Accesses(Unit unit, Flow flow, Body body) {
    this.unit = unit;
    this.flow = flow;
    this.body = body;
  }

  void field(FieldInsnNode access) {
    switch (access.getOpcode()) {
      case Opcodes.GETSTATIC -> {
        unit.classes.add(flow.code.field(access).getDeclaringClass());
        body.result(0, unit.valueOf(flow.staticField(access)));
      }
      case Opcodes.GETFIELD -> {
        for (Input holder : origins(0)) {
          String value = unit.valueOf(holder.field(flow.code.field(access)));
          body.line(guard(0, holder) + body.target(1) + " = " + value + ";");
        }
      }
      default -> throw new Untranslatable("assigns the field " + access.name);
    }
  }

  void load() {
    for (Input array : arrays(1)) {
      boolean isOwn = body.operand(0).isLoopIndex && !array.isRow();
      unit.noteLoad(array, isOwn);
      element(isOwn ? LOAD_OWN : LOAD, 1, array, body.target(2), array.name());
    }
  }

  void store() {
    for (Input array : arrays(2)) {
      String deferred = unit.noteStore(array, body.operand(1), body.trace());
      element(STORE, 2, array, body.stack(0), deferred);
    }
  }

  void row() {
    unit.mayBatch = false;
    for (Input rows : arrays(1)) {
      element(ROW, 1, rows, body.target(2), Integer.toString(rows.number));
    }
  }

  void length() {
    for (Input array : arrays(0)) {
      body.line(guard(0, array) + body.target(1) + " = " + expression(0, array) + ".length;");
    }
  }

  /** Returns the inputs that a stack entry may be, which the launch then knows not to be null. */
  Set<Input> origins(int depth) {
    Set<Input> origins = body.operand(depth).origins;
    if (origins.isEmpty()) {
      throw new Untranslatable("uses an object that it has not captured");
    }
    for (Input origin : origins) {
      unit.use(origin);
    }
    return origins;
  }

  private Set<Input> arrays(int depth) {
    Set<Input> arrays = origins(depth);
    for (Input array : arrays) {
      if (array.kind == Input.Kind.OBJECT) {
        throw new Untranslatable("uses a " + array.type.getClassName() + " as an array of numbers");
      }
    }
    return arrays;
  }

  /** The array is at {@code depth} on the stack, and the index above it. */
  private void element(String pattern, int depth, Input array, String value, String ofBatch) {
    Class<?> thrown =
        array.kind == Input.Kind.DEVICE_ARRAY
            ? IndexOutOfBoundsException.class
            : ArrayIndexOutOfBoundsException.class;
    int site = body.addSite(thrown, FaultSite.OUT_OF_BOUNDS);
    String check = "if (it.fails(!$0.has($1), " + site + ", $1, $0.length)) " + body.abandon();
    List<String> words =
        List.of(expression(depth, array), body.index(depth - 1), "", value, ofBatch);
    body.line(guard(depth, array) + Cpp.fill(pattern.replace("$2", check), words));
    body.charge(1);
  }

  private String expression(int depth, Input array) {
    return "it.in." + array.name() + (array.isRow() ? ".row(" + body.stack(depth) + " >> 32)" : "");
  }

  /** Starts the branch for one of the inputs that a stack entry may be. */
  private String guard(int depth, Input origin) {
    Set<Input> origins = body.operand(depth).origins;
    if (origins.size() == 1) {
      return "";
    }
    String test = "if (int(" + body.stack(depth) + ") == " + origin.number + ") ";
    return origins.iterator().next() == origin ? test : "else " + test;
  }
}

package io.upsweep.lambda.translate;

import io.upsweep.lambda.translate.Input.Kind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The C++ that the functions of one loop have added up to, and what they were seen to do. */
final class Unit {
  /** Beyond this the GPU's compiler takes many seconds. */
  private static final int MAX_INSTRUCTIONS = 30_000;

  /** A kernel's parameters must fit into 4 KiB, and an array takes up to 32 bytes. */
  private static final int MAX_INPUTS = 120;

  /** Batches of longer code gain nothing, and compile slowly. */
  private static final int MAX_BATCHED_INSTRUCTIONS = 400;

  final List<Input> inputs = new ArrayList<>();
  final List<FaultSite> sites = new ArrayList<>();

  /** Those whose static fields or methods are used. */
  final Set<Class<?>> classes = new LinkedHashSet<>();

  /** Simple operations of a CPU in one iteration. */
  double cost;

  /** Whether the instruction being written can be reached after a store to an array. */
  boolean mayHaveStored;

  /** Whether iterations may run in batches: there is no loop, and no load follows a store. */
  boolean mayBatch = true;

  /** The first use of a function whose result Java leaves open, or null. */
  Untranslatable inexactCall;

  /** The first store to an element other than the iteration's own, or null. */
  Untranslatable strayStore;

  private final StringBuilder functions = new StringBuilder();
  private final Set<Input> fetched = new LinkedHashSet<>();
  private final Set<Input> gathered = new LinkedHashSet<>();
  private final List<Store> stores = new ArrayList<>();
  private int functionCount;
  private int instructions;

  private record Store(Input array, String indexType) {}

  void use(Input input) {
    if (input.isRow()) {
      use(input.whole());
      input.number = input.whole().number;
    } else if (input.number < 0) {
      if (inputs.size() == MAX_INPUTS) {
        throw new Untranslatable("uses more than " + MAX_INPUTS + " values from outside");
      }
      input.number = inputs.size();
      inputs.add(input);
    }
  }

  String valueOf(Input input) {
    use(input);
    return input.kind == Kind.SCALAR ? "it.in." + input.name() : Integer.toString(input.number);
  }

  void countInstruction() {
    if (++instructions > MAX_INSTRUCTIONS) {
      throw new Untranslatable(
          "has more than " + MAX_INSTRUCTIONS + " instructions, calls included");
    }
    mayBatch &= instructions <= MAX_BATCHED_INSTRUCTIONS;
  }

  /** Returns the site's number, counted from 1. */
  int addSite(FaultSite site) {
    sites.add(site);
    return sites.size();
  }

  String addFunction(String result, CharSequence parameters, String body) {
    String name = "method" + functionCount++;
    define(result + " " + name + "(" + parameters + ") {\n" + body + "}");
    return name;
  }

  void define(String function) {
    functions.append("\nDEVICE " + function + "\n");
  }

  void noteLoad(Input array, boolean atLoopIndex) {
    array.noteAccess(false, atLoopIndex);
    mayBatch &= !mayHaveStored;
    (atLoopIndex ? fetched : gathered).add(array.whole());
  }

  /** Returns the member in which a batch puts the store off. */
  String noteStore(Input array, Operand index, List<StackTraceElement> trace) {
    boolean isOwn = index.isLoopIndex && !array.isRow();
    array.noteAccess(true, isOwn);
    mayHaveStored = true;
    mayBatch &= array.kind == Kind.DEVICE_ARRAY;
    if (!isOwn && strayStore == null) {
      strayStore = placed("writes an element other than that of its index", trace);
    }
    stores.add(new Store(array, index.fitsInt ? "int" : "jlong"));
    return "store" + (stores.size() - 1);
  }

  void noteInexact(String function, List<StackTraceElement> trace) {
    if (inexactCall == null) {
      inexactCall = placed("calls Math." + function + ", whose last bits vary", trace);
    }
  }

  /** The bytes of the widest element that a batch would move, or 0 if it would move none. */
  int widestElement() {
    int widest = 0;
    for (Input input : inputs) {
      if (input.isRead() || input.isWritten()) {
        widest = Math.max(widest, Integer.BYTES * input.elementType().getSize());
      }
    }
    return widest;
  }

  /** The structs Inputs and Batch, and the macros that fill Inputs from a kernel's parameters. */
  String declarations() {
    StringBuilder members = new StringBuilder();
    StringBuilder parameters = new StringBuilder();
    StringBuilder values = new StringBuilder();
    for (Input input : inputs) {
      List<String> forms = forms(input);
      if (!forms.isEmpty()) {
        String type = Cpp.type(input.kind == Kind.SCALAR ? input.type : input.elementType());
        List<String> words =
            List.of(input.name(), type, input.isWritten() ? "void*" : "const void*");
        members.append("  " + Cpp.fill(forms.get(0), words) + ";\n");
        parameters.append(", " + Cpp.fill(forms.get(1), words));
        values.append(Cpp.fill(forms.get(2), words) + ", ");
      }
    }
    return Cpp.fill(
        "struct Inputs {\n$0};\n#define INPUT_PARAMETERS $1\n#define INPUTS {$2}\n\n$3",
        List.of(members.toString(), parameters.toString(), values.toString(), batch()));
  }

  String functions() {
    return functions.toString();
  }

  /**
   * An input as a member, as parameters and as an initializer: $0 is its name, $1 its type or that
   * of its elements, and $2 that of a pointer to them.
   */
  private static List<String> forms(Input input) {
    String marks = input.isWritten() ? ", $0_marks - $0_first, true}" : "}";
    return switch (input.kind) {
      case SCALAR -> List.of("$1 $0", "$1 $0", "$0");
      case DEVICE_ARRAY ->
          List.of("Array<$1> $0", "$2 $0, jlong $0_length", "{($1*)$0, $0_length}");
      case HEAP_ARRAY ->
          List.of(
              "Array<$1> $0",
              "$2 $0, jlong $0_length, jlong $0_first, jbyte* $0_marks",
              "{($1*)$0 - $0_first, $0_length" + marks);
      case ROWS ->
          List.of(
              "Rows<$1> $0",
              "$2 $0, jlong $0_length, const jlong* $0_starts, jbyte* $0_marks",
              "{($1*)$0, $0_length, $0_starts, $0_marks, " + input.isWritten() + "}");
      case OBJECT -> List.of();
    };
  }

  private String batch() {
    StringBuilder members = new StringBuilder();
    StringBuilder fetches = new StringBuilder();
    StringBuilder flushes = new StringBuilder();
    for (Input array : fetched) {
      members.append("  Pack<" + Cpp.type(array.elementType()) + "> " + array.name() + ";\n");
      fetches.append(" & in." + array.name() + ".fetch(first, " + array.name() + ")");
    }
    StringBuilder tests = new StringBuilder();
    for (Input array : gathered) {
      tests.append(" && in." + array.name() + ".length > 0");
    }
    for (int i = 0; i < stores.size(); i++) {
      Input array = stores.get(i).array();
      String types = Cpp.type(array.elementType()) + ", " + stores.get(i).indexType();
      members.append("  Deferred<" + types + "> store" + i + ";\n");
      if (array.kind == Kind.DEVICE_ARRAY) { // Else there are no batches.
        flushes.append(" store" + i + ".flush(in." + array.name() + ");");
      }
    }
    return "struct Batch {\n"
        + members
        + ("  static DEVICE bool may_run(const Inputs& in) { return true" + tests + "; }\n")
        + ("  DEVICE bool fetch(const Inputs& in, Index first) { return true" + fetches + "; }\n")
        + ("  DEVICE void flush(const Inputs& in) {" + flushes + " }\n};\n");
  }

  private static Untranslatable placed(String reason, List<StackTraceElement> trace) {
    return new Untranslatable(reason).at(trace.isEmpty() ? null : trace.get(0));
  }
}

package io.upsweep.agent.engine;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import io.upsweep.agent.ArrayCall;
import io.upsweep.agent.LoopCall;
import io.upsweep.agent.Report;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the calls of one class that Upsweep can match exactly, and has a {@link Patch} hook each.
 */
final class Rewriter {
  private static final String NO_LAMBDA =
      "its function is not a lambda that is written in the call";

  private final ClassNode owner = new ClassNode();
  private final Report report;
  private final Set<String> sites = new HashSet<>();
  private final Set<AbstractInsnNode> matchedParallels = new HashSet<>();
  private boolean hasChanged;

  // Where the search is.
  private MethodNode method;
  private int line;

  private Rewriter(Report report) {
    this.report = report;
  }

  /** Returns null if there is nothing to hook. */
  static byte[] rewrite(byte[] classFile, Report report) {
    Rewriter rewriter = new Rewriter(report);
    ClassReader reader = new ClassReader(classFile);
    reader.accept(rewriter.owner, 0);
    for (MethodNode method : rewriter.owner.methods) {
      rewriter.search(method);
    }
    if (!rewriter.hasChanged) {
      return null;
    }
    // A patch has no branch, so the frames stay valid and no class is loaded to compute them.
    ClassWriter writer = new ClassWriter(reader, 0);
    rewriter.owner.accept(writer);
    return writer.toByteArray();
  }

  private void search(MethodNode searched) {
    method = searched;
    line = 0;
    for (AbstractInsnNode instruction : searched.instructions.toArray()) {
      if (instruction instanceof LineNumberNode number) {
        line = number.line;
      } else if (instruction instanceof MethodInsnNode call) {
        if (call.owner.equals("java/util/Arrays") && call.getOpcode() == INVOKESTATIC) {
          matchArrays(call);
        } else if (call.owner.equals(Pipeline.INT_STREAM)) {
          matchStream(call);
        }
      }
    }
  }

  private void matchArrays(MethodInsnNode call) {
    if (!call.desc.startsWith("([") || call.desc.startsWith("([L")) {
      return;
    }
    Type element = Type.getArgumentTypes(call.desc)[0].getElementType();
    switch (call.name) {
      case "sort" -> patch().hookArrayCall(call, ArrayCall.SORT, site(call));
      case "parallelSort" -> patch().hookArrayCall(call, ArrayCall.PARALLEL_SORT, site(call));
      case "parallelPrefix" -> matchPrefix(call, element);
      case "parallelSetAll" -> matchSetAll(call, element);
      default -> {}
    }
  }

  private void matchPrefix(MethodInsnNode call, Type element) {
    InvokeDynamicInsnNode lambda = Lambdas.madeJustBefore(call);
    ArrayCall prefix = lambda == null ? null : Lambdas.prefixFor(lambda, element, owner);
    if (element.getSort() == Type.DOUBLE) {
      report.untouched(site(call), "the bits of a prefix of doubles depend on its order");
    } else if (prefix == null) {
      report.untouched(
          site(call), lambda == null ? NO_LAMBDA : "its function is none of +, *, min and max");
    } else {
      patch().hookArrayCall(call, prefix, site(call));
    }
  }

  private void matchSetAll(MethodInsnNode call, Type element) {
    InvokeDynamicInsnNode lambda = Lambdas.madeJustBefore(call);
    if (lambda == null) {
      report.untouched(site(call), NO_LAMBDA);
      return;
    }
    LoopCall loop =
        switch (element.getSort()) {
          case Type.INT -> LoopCall.SET_INTS;
          case Type.LONG -> LoopCall.SET_LONGS;
          default -> LoopCall.SET_DOUBLES;
        };
    patch().hookSetAll(call, lambda, loop, site(call));
  }

  private void matchStream(MethodInsnNode call) {
    if (call.name.equals("range") || call.name.equals("rangeClosed")) {
      Pipeline pipeline = Pipeline.startingAt(call);
      if (pipeline != null) {
        matchedParallels.add(pipeline.parallel());
        patch().hookPipeline(pipeline, site(pipeline.end()));
      }
    } else if (call.name.equals("parallel") && !matchedParallels.contains(call)) {
      report.untouched(
          site(call),
          "it is not one expression of range, parallel and a lambda for forEach or an integer sum");
    }
  }

  private Patch patch() {
    hasChanged = true;
    return new Patch(method);
  }

  /** Such as "Arrays.sort at App.main(App.java:12)". It is unique within the class. */
  private String site(MethodInsnNode call) {
    String name = call.owner.substring(call.owner.lastIndexOf('/') + 1) + "." + call.name;
    String source = owner.sourceFile == null || line == 0 ? "" : owner.sourceFile + ":" + line;
    String first =
        name + " at " + owner.name.replace('/', '.') + "." + method.name + "(" + source + ")";
    String site = first;
    for (int count = 2; !sites.add(site); count++) {
      site = first + " #" + count;
    }
    return site;
  }
}

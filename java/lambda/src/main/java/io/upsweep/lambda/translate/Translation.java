package io.upsweep.lambda.translate;

import io.upsweep.lambda.translate.Recipe.Form;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Type;

/**
 * A loop as CUDA C++.
 *
 * @param source complete, with no include
 * @param inputs in the order of the kernels' last parameters
 * @param classes those that the JVM would initialise on its way, in the order of the code
 * @param sites number {@code k + 1} in a report is {@code sites.get(k)}
 * @param width the neighbouring iterations that one thread runs
 * @param cost a guess at one iteration's simple operations on a CPU
 * @param inexactCall the first call whose result Java leaves open, or null
 * @param strayStore the first store that may be to another index than the iteration's, or null
 */
public record Translation(
    String source,
    List<Input> inputs,
    Set<Class<?>> classes,
    List<FaultSite> sites,
    int width,
    double cost,
    Untranslatable inexactCall,
    Untranslatable strayStore) {

  /** The most blocks that a reduction or a scan may be launched with. */
  public static final int MAX_FOLD_BLOCKS = 4096;

  /**
   * What a thread takes from each array: one access, or in a reduction two, to spread its shuffles.
   */
  private static final int BATCH_BYTES = 16;

  private static final int FOLD_BATCH_BYTES = 32;

  /**
   * Translates a loop.
   *
   * @throws Untranslatable with the reason and the place
   */
  public static Translation of(Recipe recipe) {
    Unit unit = new Unit();
    Input statics = Input.statics();
    Type value = Type.getType(recipe.value());
    boolean folds = recipe.operator() != null;

    term(unit, recipe).define(statics, value, "term(Iteration& it, int row, Index index)");
    int widest = unit.mayBatch ? unit.widestElement() : 0;
    int width =
        widest == 0 ? 1 : (recipe.form() == Form.REDUCE ? FOLD_BATCH_BYTES : BATCH_BYTES) / widest;
    if (folds) {
      Glue glue = new Glue(unit);
      int taken = recipe.function() == null ? 0 : recipe.function().captures();
      glue.pushCapturesOf(recipe.operator(), Recipe.FIRST_CAPTURE + taken);
      glue.push(Operand.of(value), value, "left");
      glue.push(Operand.of(value), value, "right");
      glue.call(recipe.operator());
      glue.define(statics, value, "combine(Iteration& it, Value left, Value right)");
    }

    String source =
        ("constexpr int WIDTH = " + width + ";\n")
            + ("constexpr int MAX_FOLD_BLOCKS = " + MAX_FOLD_BLOCKS + ";\n")
            + ("constexpr bool IS_GRID = " + (recipe.form() == Form.GRID) + ";\n")
            + part("java")
            + part("arrays")
            + ("\nusing Value = " + (folds ? Cpp.type(value) : "int") + ";\n")
            + ("using Index = " + Cpp.type(Type.getType(recipe.index())) + ";\n")
            + unit.declarations()
            + part("iteration")
            + unit.functions()
            + kernels(recipe.form());
    return new Translation(
        source,
        unit.inputs,
        unit.classes,
        unit.sites,
        width,
        unit.cost,
        unit.inexactCall,
        unit.strayStore);
  }

  private static Glue term(Unit unit, Recipe recipe) {
    Glue glue = new Glue(unit);
    Type index = Type.getType(recipe.index());
    Input sink = null;
    if (recipe.sink() != null) {
      sink = glue.pushCaptured(Recipe.SINK, Type.getType(recipe.sink()));
      glue.push(Operand.loopIndex(index), index, "index");
    }
    if (recipe.function() != null) {
      glue.pushCapturesOf(recipe.function(), Recipe.FIRST_CAPTURE);
    }
    if (recipe.form() == Form.GRID) {
      glue.push(Operand.of(index), index, "row");
      glue.push(Operand.of(index), index, "index");
    } else if (recipe.source() == null) {
      glue.push(Operand.loopIndex(index), index, "index");
    } else {
      Input source = glue.pushCaptured(Recipe.SOURCE, Type.getType(recipe.source()));
      glue.push(Operand.loopIndex(index), index, "index");
      glue.loadFrom(source);
    }
    if (recipe.function() != null) {
      glue.call(recipe.function());
    }
    if (sink != null) {
      glue.storeTo(sink);
    }
    return glue;
  }

  private static String kernels(Form form) {
    return part("loop")
        + switch (form) {
          case LINE -> part("for_each");
          case GRID -> part("for_each_cell");
          case REDUCE -> part("reduce");
          case SCAN -> part("reduce") + part("scan");
        };
  }

  private static String part(String name) {
    try (InputStream text = Translation.class.getResourceAsStream(name + ".cuh")) {
      return "\n" + new String(text.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}

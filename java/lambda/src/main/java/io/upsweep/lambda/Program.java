package io.upsweep.lambda;

import io.upsweep.Kernel;
import io.upsweep.lambda.translate.Input;
import io.upsweep.lambda.translate.Recipe;
import io.upsweep.lambda.translate.Recipe.Form;
import io.upsweep.lambda.translate.Translation;
import io.upsweep.lambda.translate.Untranslatable;

/**
 * A loop's translation and kernels, or else why it has none. What every call touches is in plain
 * arrays: a program's first few hundred calls are interpreted, where collections cost microseconds.
 */
final class Program {
  /** Java rounds every product. The other two only shorten the first call. */
  private static final String[] OPTIONS = {"--fmad=false", "--minimal", "--split-compile=2"};

  final Recipe recipe;
  final Translation translation;
  final Untranslatable refusal;
  final Input[] inputs;

  /** How many of a kernel's parameters the inputs take. */
  final int parameters;

  private volatile Kernel[] kernels;
  private volatile boolean areClassesReady;
  private Range latest;

  private record Range(long from, long to, int columns, long initial, Launch[] launches) {}

  private Program(Recipe recipe, Translation translation, Untranslatable refusal) {
    this.recipe = recipe;
    this.translation = translation;
    this.refusal = refusal;
    this.inputs = translation == null ? new Input[0] : translation.inputs().toArray(new Input[0]);
    int count = 0;
    for (Input input : inputs) {
      count += input.kind.parameters;
    }
    this.parameters = count;
  }

  /** Throws {@link Untranslatable}. */
  static Program of(Recipe recipe) {
    return new Program(recipe, Translation.of(recipe), null);
  }

  static Program refused(Untranslatable refusal) {
    return new Program(null, null, refusal);
  }

  boolean isCompiled() {
    return kernels != null;
  }

  /** Compiles them the first time, and throws as {@link Kernel#compile} does. */
  Kernel[] kernels() {
    if (kernels == null) {
      kernels =
          Kernel.compileAll(translation.source(), recipe.form().kernels(), OPTIONS)
              .toArray(new Kernel[0]);
    }
    return kernels;
  }

  /** Runs the static initializers that the JVM would, and returns whether none has failed. */
  boolean initializeClasses() {
    if (!areClassesReady) {
      try {
        for (Class<?> type : translation.classes()) {
          Class.forName(type.getName(), true, type.getClassLoader());
        }
      } catch (ClassNotFoundException | LinkageError failure) {
        return false;
      }
      areClassesReady = true;
    }
    return true;
  }

  /** Most calls have the range of the one before. */
  Launch[] launchesFor(Job job) {
    long initial = job.initial() == null ? 0 : job.initial();
    Range known = latest;
    if (known != null
        && known.from == job.from()
        && known.to == job.to()
        && known.columns == job.columns()
        && known.initial == initial) {
      return known.launches;
    }
    Launch[] launches = Launch.of(job, translation.width());
    if (job.form() != Form.SCAN) { // Those of a scan hold its output too.
      latest = new Range(job.from(), job.to(), job.columns(), initial, launches);
    }
    return launches;
  }
}

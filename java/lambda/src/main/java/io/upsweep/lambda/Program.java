package io.upsweep.lambda;

import io.upsweep.Kernel;
import io.upsweep.lambda.translate.Recipe;
import io.upsweep.lambda.translate.Translation;
import io.upsweep.lambda.translate.Untranslatable;
import java.util.List;

/** A loop's translation and kernels, or else why it has none. */
final class Program {
  /** Java rounds every product. */
  private static final String NO_FUSED_MULTIPLY_ADD = "--fmad=false";

  final Recipe recipe;
  final Translation translation;
  final Untranslatable refusal;
  private volatile List<Kernel> kernels;

  private Program(Recipe recipe, Translation translation, Untranslatable refusal) {
    this.recipe = recipe;
    this.translation = translation;
    this.refusal = refusal;
  }

  /** Throws {@link Untranslatable}. */
  static Program of(Recipe recipe) {
    return new Program(recipe, Translation.of(recipe), null);
  }

  static Program refused(Untranslatable refusal) {
    return new Program(null, null, refusal);
  }

  /** Compiles them the first time, and throws as {@link Kernel#compile} does. */
  List<Kernel> kernels() {
    if (kernels == null) {
      kernels =
          Kernel.compileAll(translation.source(), recipe.form().kernels(), NO_FUSED_MULTIPLY_ADD);
    }
    return kernels;
  }
}

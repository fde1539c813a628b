import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.StandardLocation;

/** Sorts inside the build's own JVM, and puts what it found into the jar. */
@SupportedAnnotationTypes("*")
public final class MedianProcessor extends AbstractProcessor {
  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latest();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (round.processingOver()) {
      int[] keys = new Random(1).ints(1 << 18).toArray();
      Arrays.sort(keys);
      try (Writer file =
          processingEnv
              .getFiler()
              .createResource(StandardLocation.CLASS_OUTPUT, "", "median.txt")
              .openWriter()) {
        file.write(keys[keys.length / 2] + " of " + Arrays.hashCode(keys));
      } catch (IOException unwritable) {
        throw new UncheckedIOException(unwritable);
      }
    }
    return true;
  }
}

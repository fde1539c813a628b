package io.upsweep.lambda.translate;

import java.util.List;

/**
 * What a loop does for each index: {@code sink[i] = function(source[i])}, where any of the three
 * may be null, and then perhaps an operator over the results.
 *
 * @param index {@code int.class} or {@code long.class}
 * @param source the class of an array; without one, the function takes the index
 * @param sink the class of an array
 * @param value the type that the operator combines, or {@code void.class}
 */
public record Recipe(
    Form form,
    Class<?> index,
    Class<?> source,
    Callee function,
    Class<?> sink,
    Class<?> value,
    Callee operator) {

  static final int SOURCE = 0;
  static final int SINK = 1;

  /** Where the function's captured values begin. The operator's follow them. */
  public static final int FIRST_CAPTURE = 2;

  /** Makes the values of one call, for {@link Input#read}. The caller adds the captured ones. */
  public Object[] newCaptured(Object sourceArray, Object sinkArray) {
    int count =
        (function == null ? 0 : function.captures()) + (operator == null ? 0 : operator.captures());
    Object[] all = new Object[FIRST_CAPTURE + count];
    all[SOURCE] = sourceArray;
    all[SINK] = sinkArray;
    return all;
  }

  /** The kinds of loop, each with the names of its kernels. */
  public enum Form {
    LINE("for_each"),
    GRID("for_each_cell"),
    REDUCE("reduce"),
    SCAN("reduce", "scan");

    private final String[] kernels;

    Form(String... kernels) {
      this.kernels = kernels;
    }

    /** Returns the names, in the order of their launches. */
    public List<String> kernels() {
      return List.of(kernels);
    }
  }
}

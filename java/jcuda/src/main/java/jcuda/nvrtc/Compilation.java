package jcuda.nvrtc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.upsweep.internal.CodedFailure;
import io.upsweep.internal.NativeNvrtc;
import io.upsweep.internal.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What stands behind an {@link nvrtcProgram}. It lives on the heap, so it cannot leak. */
final class Compilation {
  private final byte[] source;
  private final byte[] name;
  private final byte[][] headers;
  private final byte[][] headerNames;
  private final List<String> expressions = new ArrayList<>();

  private String log = "";

  /** Null unless the latest compilation succeeded. */
  private byte[][] outputs;

  Compilation(String source, String name, int count, String[] headers, String[] headerNames) {
    this.source = Utf8.of("src", source);
    this.name = Utf8.of("name", name == null || name.isEmpty() ? "default_program" : name);
    this.headers = first(count, headers, "headers");
    this.headerNames = first(count, headerNames, "includeNames");
  }

  void addExpression(String expression) {
    if (outputs != null) {
      throw new CodedFailure(
          nvrtcResult.NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
          "the program is already compiled");
    }
    expressions.add(expression);
  }

  void compile(int count, String[] options) {
    outputs = null;
    byte[][] names = Utf8.ofAll("names", expressions.toArray(new String[0]));
    try {
      outputs =
          NativeNvrtc.compile(
              source, name, headerNames, headers, first(count, options, "options"), names, false);
      log = text(NativeNvrtc.LOG);
    } catch (CodedFailure failure) {
      log = failure.getMessage();
      throw failure;
    }
  }

  String log() {
    return log;
  }

  /** Like NVRTC, gives nothing for a program that is not compiled. */
  String text(int which) {
    return outputs == null ? "" : new String(outputs[which], UTF_8);
  }

  String symbolOf(String expression) {
    if (outputs == null) {
      throw new CodedFailure(
          nvrtcResult.NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION,
          "the program is not compiled");
    }
    if (!expressions.contains(expression)) {
      throw new CodedFailure(
          nvrtcResult.NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID,
          expression + " was not given to nvrtcAddNameExpression");
    }
    return text(NativeNvrtc.SYMBOLS + expressions.indexOf(expression));
  }

  private static byte[][] first(int count, String[] texts, String name) {
    int given = texts == null ? 0 : texts.length;
    if (count < 0 || count > given) {
      throw new CodedFailure(
          nvrtcResult.NVRTC_ERROR_INVALID_INPUT, name + ": has " + given + ", not " + count);
    }
    return count == 0 ? new byte[0][] : Utf8.ofAll(name, Arrays.copyOf(texts, count));
  }
}

package jcuda.nvrtc;

import static io.upsweep.internal.LegacyCalls.given;

import io.upsweep.internal.CodedFailure;
import io.upsweep.internal.LegacyCalls;
import io.upsweep.internal.NativeNvrtc;
import java.util.function.Consumer;
import jcuda.CudaException;
import jcuda.LogLevel;

/**
 * NVIDIA's run-time compiler, which needs no GPU. Each call does what NVIDIA documents under its
 * name, and returns an {@link nvrtcResult}. If NVRTC cannot be loaded, compiling gives {@code
 * NVRTC_ERROR_INTERNAL_ERROR}, and the program's log says how to get it.
 */
public final class JNvrtc {
  private static final LegacyCalls CALLS =
      new LegacyCalls(JNvrtc.class, nvrtcResult::stringFor, CudaException::new);

  private JNvrtc() {}

  /** Makes every result other than success a {@link CudaException}. Off by default. */
  public static void setExceptionsEnabled(boolean enabled) {
    CALLS.setExceptionsEnabled(enabled);
  }

  /** By default the cause of each failure is logged. */
  public static void setLogLevel(LogLevel logLevel) {
    CALLS.setLogLevel(logLevel);
  }

  public static String nvrtcGetErrorString(int result) {
    return nvrtcResult.stringFor(result);
  }

  public static int nvrtcVersion(int[] major, int[] minor) {
    return CALLS.run(
        "nvrtcVersion",
        () -> {
          int version = NativeNvrtc.version();
          given(major, "major")[0] = version / 1000;
          given(minor, "minor")[0] = version % 1000 / 10;
        });
  }

  public static int nvrtcCreateProgram(
      nvrtcProgram prog,
      String src,
      String name,
      int numHeaders,
      String[] headers,
      String[] includeNames) {
    return CALLS.run(
        "nvrtcCreateProgram",
        () ->
            given(prog, "prog").compilation =
                new Compilation(given(src, "src"), name, numHeaders, headers, includeNames));
  }

  public static int nvrtcDestroyProgram(nvrtcProgram prog) {
    return call("nvrtcDestroyProgram", prog, program -> prog.compilation = null);
  }

  public static int nvrtcAddNameExpression(nvrtcProgram prog, String expression) {
    return call(
        "nvrtcAddNameExpression",
        prog,
        program -> program.addExpression(given(expression, "expression")));
  }

  /** An architecture older than 7.5 is ignored; the PTX then runs on every supported GPU. */
  public static int nvrtcCompileProgram(nvrtcProgram prog, int numOptions, String[] options) {
    return call("nvrtcCompileProgram", prog, program -> program.compile(numOptions, options));
  }

  public static int nvrtcGetProgramLog(nvrtcProgram prog, String[] log) {
    return call("nvrtcGetProgramLog", prog, program -> given(log, "log")[0] = program.log());
  }

  public static int nvrtcGetPTX(nvrtcProgram prog, String[] ptx) {
    return call(
        "nvrtcGetPTX", prog, program -> given(ptx, "ptx")[0] = program.text(NativeNvrtc.PTX));
  }

  public static int nvrtcGetLoweredName(nvrtcProgram prog, String expression, String[] name) {
    return call(
        "nvrtcGetLoweredName",
        prog,
        program -> given(name, "name")[0] = program.symbolOf(given(expression, "expression")));
  }

  private static int call(String function, nvrtcProgram prog, Consumer<Compilation> body) {
    return CALLS.run(
        function,
        () -> {
          if (given(prog, "prog").compilation == null) {
            throw new CodedFailure(
                nvrtcResult.NVRTC_ERROR_INVALID_PROGRAM,
                "the program was never created, or is already destroyed");
          }
          body.accept(prog.compilation);
        });
  }
}

package jcuda.nvrtc;

import static jcuda.nvrtc.JNvrtc.*;
import static jcuda.nvrtc.nvrtcResult.*;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import jcuda.CudaException;
import jcuda.LogLevel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JNvrtcTest {
  private final nvrtcProgram program = new nvrtcProgram();
  private final String[] out = new String[1];

  @BeforeEach
  void beQuiet() {
    setLogLevel(LogLevel.LOG_QUIET);
  }

  @AfterEach
  void restoreCodes() {
    setExceptionsEnabled(false);
  }

  @Test
  void compilesWithHeadersOptionsAndNames() {
    String source = "#include \"n.h\"\ntemplate <class T> __global__ void k(T* x) { *x = N + M; }";
    setExceptionsEnabled(true);
    nvrtcCreateProgram(program, source, null, 1, words("#define N 12000"), words("n.h"));
    nvrtcAddNameExpression(program, "k<int>");
    nvrtcCompileProgram(program, 2, words("-DM=345", "--gpu-architecture=compute_20", "ignored"));
    nvrtcGetLoweredName(program, "k<int>", out);
    assertEquals("_Z1kIiEvPT_", out[0]);
    nvrtcGetPTX(program, out);
    assertTrue(out[0].contains(".entry _Z1kIiEvPT_") && out[0].contains("12345"), out[0]);
    int[] major = new int[1];
    nvrtcVersion(major, new int[1]);
    assertTrue(major[0] >= 12);
  }

  @Test
  void logHasWarningsEachTimeAndErrors() {
    for (int run = 0; run < 2; run++) {
      nvrtcCreateProgram(program, "__global__ void k() { int unused; }", "my.cu", 0, null, null);
      assertEquals(NVRTC_SUCCESS, nvrtcCompileProgram(program, 0, null));
      nvrtcGetProgramLog(program, out);
      assertTrue(out[0].startsWith("my.cu(1): warning"), out[0]);
    }
    assertEquals(NVRTC_ERROR_INVALID_OPTION, nvrtcCompileProgram(program, 1, words("--oops")));

    nvrtcCreateProgram(program, "oops", null, 0, null, null);
    setExceptionsEnabled(true);
    CudaException error =
        assertThrows(CudaException.class, () -> nvrtcCompileProgram(program, 0, null));
    assertEquals("NVRTC_ERROR_COMPILATION", error.getMessage());
    nvrtcGetProgramLog(program, out);
    assertTrue(out[0].contains("error"), out[0]);
  }

  @Test
  void misuseGivesNvrtcsCodes() {
    assertEquals(NVRTC_ERROR_INVALID_PROGRAM, nvrtcCompileProgram(program, 0, null));
    assertEquals(NVRTC_ERROR_INVALID_INPUT, nvrtcCreateProgram(program, "", "", 1, null, null));
    nvrtcCreateProgram(program, "__global__ void k() {}", null, 0, null, null);
    assertEquals(
        NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, nvrtcGetLoweredName(program, "k", out));
    assertEquals(NVRTC_ERROR_INVALID_INPUT, nvrtcCompileProgram(program, 2, words("-DX")));
    assertEquals(NVRTC_SUCCESS, nvrtcCompileProgram(program, 0, null));
    assertEquals(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID, nvrtcGetLoweredName(program, "k", out));
    assertEquals(
        NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION, nvrtcAddNameExpression(program, "k"));
    assertEquals(NVRTC_SUCCESS, nvrtcDestroyProgram(program));
    assertEquals(NVRTC_ERROR_INVALID_PROGRAM, nvrtcGetPTX(program, out));
  }

  private static String[] words(String... words) {
    return words;
  }
}

package jcuda.utils;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.internal.Natives;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jcuda.CudaException;
import jcuda.Gpus;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.JCudaDriver;
import jcuda.runtime.dim3;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class KernelLauncherTest {
  private static final String SOURCE =
      """
      #include <stdio.h>
      extern "C" __global__ void sum(double* x, char a, short b, int c, long d, float e, double f) {
        *x = a + b + c + d + e + f + EXTRA;
      }
      extern "C" __global__ void sizes(double* x) { x[0] = gridDim.z; x[1] = blockDim.y; }
      """;

  @Test
  void nvccsArgumentsBecomeNvrtcs() {
    assertEquals(List.of(), Nvcc.optionsFor());
    assertEquals(
        List.of("-arch=sm_13", "-DA=1", "-DB", "-I/my files", "-maxrregcount=32", "-use_fast_math"),
        Nvcc.optionsFor(
            "-m64 -arch sm_13",
            "-D",
            "A=1",
            "-DB",
            "-I/my files",
            "-O3",
            "-Xcompiler",
            "-fPIC",
            "-gencode arch=compute_20,code=sm_20",
            "-maxrregcount",
            "32",
            "-use_fast_math"));
  }

  @Test
  void fileIsCompiledUnlessItsPtxIsNewer(@TempDir Path folder) throws Exception {
    Natives.require();
    Files.writeString(folder.resolve("extra.h"), "#define EXTRA 0\n");
    Path source = Files.writeString(folder.resolve("k.cu"), "#include \"extra.h\"\n" + SOURCE);
    Path ptx = folder.resolve("k.ptx");
    Nvcc.compileFile(source.toString(), false, "-arch sm_20");
    assertTrue(Files.readString(ptx).contains(".entry sum"));

    byte[] edited = {'x'};
    Files.write(ptx, edited);
    Files.setLastModifiedTime(source, FileTime.fromMillis(2000));
    assertArrayEquals(edited, Nvcc.compileFile(source.toString(), false));
    assertFalse(Arrays.equals(edited, Nvcc.compileFile(source.toString(), true)));
    Files.setLastModifiedTime(Files.write(ptx, edited), FileTime.fromMillis(1000));
    assertFalse(Arrays.equals(edited, Nvcc.compileFile(source.toString(), false)));
  }

  @Test
  @EnabledIf(Gpus.PRESENT)
  void runsOnAThreadWithoutContext(@TempDir Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("k.cu"), SOURCE);
    Natives.require();
    Nvcc.compileFile(source.toString(), false, "-DEXTRA=0");
    byte[] ptx = Files.readAllBytes(folder.resolve("k.ptx"));
    CompletableFuture.runAsync(() -> run(source, ptx), task -> new Thread(task).start()).get();
  }

  private static void run(Path source, byte[] ptx) {
    KernelLauncher sum = KernelLauncher.compile(SOURCE, "sum", "-DEXTRA=0.25", "-arch=sm_20");
    CUdeviceptr x = new CUdeviceptr();
    JCudaDriver.cuMemAlloc(x, 16);
    sum.call(x.withByteOffset(8), (byte) 1, (short) 20, 300, 4000L, 0.5f, 50000.0);
    assertEquals(54321.75, read(x)[1]);

    List<KernelLauncher> launchers =
        List.of(
            sum.forFunction("sizes"),
            KernelLauncher.create(source.toString(), "sizes", "-DEXTRA=0"),
            KernelLauncher.load(source.resolveSibling("k.ptx").toString(), "sizes"),
            KernelLauncher.load(new ByteArrayInputStream(ptx), "sizes"));
    for (int i = 0; i < launchers.size(); i++) {
      launchers.get(i).setup(new dim3(1, 1, i + 2), new dim3(1, i + 7, 1)).call(x);
      assertArrayEquals(new double[] {i + 2, i + 7}, read(x));
    }
    assertEquals(0, JCudaDriver.cuModuleGetFunction(new CUfunction(), sum.getModule(), "sizes"));

    assertFails("\"EXTRA\" is undefined", () -> KernelLauncher.compile(SOURCE, "sum"));
    assertFails("no kernel other", () -> sum.forFunction("other"));
    assertFails("none.cu", () -> KernelLauncher.create("none.cu", "sum"));
    assertFails("neither a Pointer nor a number", () -> sum.call("x"));
    assertFails("2000 threads in x", () -> launchers.get(0).setBlockSize(2000, 1, 1).call(x));

    CUcontext context = new CUcontext();
    JCudaDriver.cuCtxGetCurrent(context);
    assertEquals(0, JCudaDriver.cuCtxDestroy(context));
  }

  private static double[] read(CUdeviceptr x) {
    double[] values = new double[2];
    assertEquals(0, JCudaDriver.cuMemcpyDtoH(Pointer.to(values), x, 16));
    return values;
  }

  private static void assertFails(String words, Executable call) {
    String message = assertThrows(CudaException.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }
}

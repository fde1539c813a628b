package jcuda.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import jcuda.CudaException;
import jcuda.utils.KernelLauncher;
import org.junit.jupiter.api.Test;

/** In a JVM of its own, so that it runs on a machine with a GPU too. */
class WithoutGpuTest {
  public static void main(String[] arguments) {
    System.out.println(CUresult.stringFor(JCudaDriver.cuInit(0)));
    System.out.println(CUresult.stringFor(JCudaDriver.cuMemAlloc(new CUdeviceptr(), 4)));
    try {
      KernelLauncher.compile("", "k");
    } catch (CudaException refusal) {
      System.out.println(refusal.getMessage());
    }
  }

  @Test
  void callsSayThatThereIsNoGpuAndWhy() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String path = System.getProperty("java.class.path");
    Process child =
        new ProcessBuilder(java, "-Dupsweep.device=cpu", "-cp", path, getClass().getName()).start();
    String cause = "the driver API needs a GPU, and there is none: the device setting is cpu";
    assertEquals(
        "CUDA_ERROR_NO_DEVICE\nCUDA_ERROR_NO_DEVICE\nCUDA_ERROR_NO_DEVICE: " + cause + "\n",
        new String(child.getInputStream().readAllBytes()));
    String log = new String(child.getErrorStream().readAllBytes());
    assertTrue(log.contains("cuInit failed with CUDA_ERROR_NO_DEVICE: " + cause), log);
  }
}

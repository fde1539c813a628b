import io.upsweep.Device;
import io.upsweep.FloatArray;
import io.upsweep.Grid;
import io.upsweep.Kernel;

/** Compiles a CUDA kernel from a string, and launches it on device arrays. */
public class KernelFromString {
  private static final String SOURCE =
      """
      __global__ void saxpy(float a, const float* x, float* y, long n) {
        long i = blockIdx.x * (long) blockDim.x + threadIdx.x;
        if (i < n) y[i] = fmaf(a, x[i], y[i]);
      }
      """;

  public static void main(String[] args) {
    if (Kernel.compilerProblem().isPresent()) {
      System.out.println(Kernel.compilerProblem().get());
      return;
    }
    Kernel saxpy = Kernel.compile(SOURCE, "saxpy");
    System.out.println("Compiled " + saxpy);

    try (Device device = Device.best()) {
      if (!device.isGpu()) {
        System.out.println("  launching it needs a GPU, and there is none");
        return;
      }
      float[] values = new float[1_000_000];
      for (int i = 0; i < values.length; i++) {
        values[i] = i / 3f;
      }
      FloatArray x = device.copyOf(values);
      FloatArray y = device.copyOf(values);

      saxpy.launch(device, Grid.covering(x.length()), 2.5f, x, y, x.length());

      float[] result = y.toArray();
      for (int i = 0; i < values.length; i++) {
        if (result[i] != Math.fma(2.5f, values[i], values[i])) {
          throw new AssertionError("element " + i + " is " + result[i]);
        }
      }
      System.out.println("  on " + device.name() + ", every element matches a plain loop");
    }
  }
}

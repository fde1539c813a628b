import io.upsweep.Device;
import java.util.Arrays;
import java.util.SplittableRandom;
import jcuda.Pointer;
import jcuda.Sizeof;
import jcuda.jcudpp.CUDPPAlgorithm;
import jcuda.jcudpp.CUDPPConfiguration;
import jcuda.jcudpp.CUDPPDatatype;
import jcuda.jcudpp.CUDPPHandle;
import jcuda.jcudpp.CUDPPOption;
import jcuda.jcudpp.JCudpp;
import jcuda.runtime.JCuda;
import jcuda.runtime.cudaMemcpyKind;

/** Sorts random ints once in plain Java and once through JCudpp, and compares the two. */
public class SortWithJCudpp {
  private static final int DEFAULT_LENGTH = 10_000_000;

  public static void main(String[] args) {
    int length = args.length > 0 ? Integer.parseInt(args[0]) : DEFAULT_LENGTH;
    JCuda.setExceptionsEnabled(true);
    JCudpp.setExceptionsEnabled(true);
    // JCudpp makes the same choice.
    try (Device device = Device.best()) {
      System.out.printf("Sort of %,d ints on %s%n", length, device.name());
    }
    int[] byJava = new SplittableRandom(1).ints(length).toArray();
    int[] byJCudpp = byJava.clone();
    sortWithJCudpp(byJava.clone()); // Leaves the device's start out of the timing.

    double javaMillis = millis(() -> Arrays.sort(byJava));
    double jcudppMillis = millis(() -> sortWithJCudpp(byJCudpp));
    System.out.printf("  Arrays.sort: %.1f ms%n", javaMillis);
    System.out.printf("  JCudpp, with planning and both copies: %.1f ms%n", jcudppMillis);

    int mismatch = Arrays.mismatch(byJava, byJCudpp);
    if (mismatch >= 0) {
      throw new AssertionError("the two results differ at index " + mismatch);
    }
    System.out.println("  the two results match");
  }

  private static void sortWithJCudpp(int[] keys) {
    long bytes = (long) keys.length * Sizeof.INT;
    Pointer deviceKeys = new Pointer();
    JCuda.cudaMalloc(deviceKeys, bytes);
    JCuda.cudaMemcpy(deviceKeys, Pointer.to(keys), bytes, cudaMemcpyKind.cudaMemcpyHostToDevice);

    CUDPPConfiguration configuration = new CUDPPConfiguration();
    configuration.algorithm = CUDPPAlgorithm.CUDPP_SORT_RADIX;
    configuration.datatype = CUDPPDatatype.CUDPP_INT;
    configuration.options = CUDPPOption.CUDPP_OPTION_KEYS_ONLY;
    CUDPPHandle plan = new CUDPPHandle();
    JCudpp.cudppPlan(plan, configuration, keys.length, 1, 0);
    JCudpp.cudppSort(plan, deviceKeys, null, Integer.SIZE, keys.length);

    JCuda.cudaMemcpy(Pointer.to(keys), deviceKeys, bytes, cudaMemcpyKind.cudaMemcpyDeviceToHost);
    JCudpp.cudppDestroyPlan(plan);
    JCuda.cudaFree(deviceKeys);
  }

  private static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }
}

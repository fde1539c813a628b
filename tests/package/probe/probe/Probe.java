package probe;

import io.upsweep.Device;
import io.upsweep.DeviceUnavailableException;
import io.upsweep.Op;
import io.upsweep.Upsweep;
import io.upsweep.lambda.Parallel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.jcudpp.CUDPPAlgorithm;
import jcuda.jcudpp.CUDPPConfiguration;
import jcuda.jcudpp.CUDPPDatatype;
import jcuda.jcudpp.CUDPPHandle;
import jcuda.jcudpp.CUDPPOption;
import jcuda.jcudpp.JCudpp;

/** Calls each module, and prints a line for loading.sh about each outcome. */
final class Probe {
  private static final int LENGTH = 1 << 22;

  private Probe() {}

  public static void main(String[] args) throws IOException {
    report("one-liners", Probe::oneLinersAreRight);
    report("device", Probe::nameOfBest);
    report("JCudpp", Probe::jcudppIsRight);
    report("lambda", Probe::explainLambda);
    report("diagnostics", Upsweep::diagnostics);
    List<String> maps = Files.readAllLines(Path.of("/proc/self/maps"));
    maps.stream()
        .filter(line -> line.matches(".*/lib(upsweep|hwy|isal).*"))
        .map(line -> "mapped: " + line.substring(line.indexOf('/')))
        .distinct()
        .forEach(System.out::println);
  }

  private static void report(String part, Supplier<Object> outcome) {
    try {
      System.out.println(part + ": " + outcome.get());
    } catch (DeviceUnavailableException refusal) {
      System.out.println(part + " refused: " + refusal.getMessage());
    }
  }

  private static boolean oneLinersAreRight() {
    int[] keys = IntStream.range(0, LENGTH).map(i -> ~i).toArray();
    boolean right = Upsweep.topK(keys, 1)[0] == 0;
    Upsweep.sort(keys);
    right &= IntStream.range(0, LENGTH).allMatch(i -> keys[i] == i - LENGTH);
    Upsweep.inclusiveScan(keys, Op.MIN);
    return right && keys[LENGTH - 1] == -LENGTH;
  }

  private static String nameOfBest() {
    try (Device device = Device.best()) {
      return device.name();
    }
  }

  private static boolean jcudppIsRight() {
    CUDPPConfiguration configuration = new CUDPPConfiguration();
    configuration.algorithm = CUDPPAlgorithm.CUDPP_SORT_RADIX;
    configuration.datatype = CUDPPDatatype.CUDPP_INT;
    configuration.options = CUDPPOption.CUDPP_OPTION_KEYS_ONLY;
    int[] keys = {3, -1, 2};
    CUDPPHandle plan = new CUDPPHandle();
    JCudpp.cudppPlan(plan, configuration, keys.length, 1, 0);
    JCudpp.cudppSort(plan, Pointer.to(keys), null, Integer.SIZE, keys.length);
    JCudpp.cudppDestroyPlan(plan);
    return Arrays.equals(keys, new int[] {-1, 2, 3});
  }

  private static String explainLambda() {
    int[] squares = new int[LENGTH];
    Object route = Parallel.explain(() -> Parallel.forEach(LENGTH, i -> squares[i] = i * i));
    return IntStream.range(0, LENGTH).allMatch(i -> squares[i] == i * i) + "; " + route;
  }
}

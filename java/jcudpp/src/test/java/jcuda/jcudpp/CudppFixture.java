package jcuda.jcudpp;

import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import jcuda.LogLevel;
import jcuda.Pointer;
import jcuda.runtime.JCuda;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Plans and memory that last for one test, and JCudpp's log. These tests also run with the real
 * JCuda; those tagged "arrays" make no JCuda call, and so do that without a GPU too.
 */
abstract class CudppFixture {
  private static final Logger LOGGER = Logger.getLogger(JCudpp.class.getName());

  final List<String> log = new CopyOnWriteArrayList<>();
  private final List<Runnable> cleanUps = new CopyOnWriteArrayList<>();

  @BeforeEach
  void captureTheLog() {
    LOGGER.setFilter(entry -> !log.add(entry.getMessage()));
  }

  @AfterEach
  void cleanUp() {
    JCudpp.setExceptionsEnabled(false);
    JCudpp.setLogLevel(LogLevel.LOG_ERROR);
    cleanUps.forEach(Runnable::run);
  }

  static CUDPPConfiguration config(int algorithm, int datatype, int options) {
    CUDPPConfiguration config = new CUDPPConfiguration();
    config.algorithm = algorithm;
    config.datatype = datatype;
    config.options = options;
    return config;
  }

  void ok(int result) {
    assertEquals(0, result, log::toString);
  }

  void assertFails(int code, String cause, int result) {
    assertEquals(code, result, log::toString);
    assertTrue(log.get(log.size() - 1).contains(cause), log::toString);
  }

  void assertIllegal(String cause, int result) {
    assertFails(CUDPPResult.CUDPP_ERROR_ILLEGAL_CONFIGURATION, cause, result);
  }

  CUDPPHandle plan(int algorithm, int datatype, int options) {
    return plan(config(algorithm, datatype, options), 1, 0);
  }

  CUDPPHandle plan(CUDPPConfiguration config, long rows, long pitch) {
    CUDPPHandle plan = new CUDPPHandle();
    ok(JCudpp.cudppPlan(plan, config, 2, rows, pitch));
    cleanUps.add(() -> ok(JCudpp.cudppDestroyPlan(plan)));
    return plan;
  }

  CUDPPHandle library() {
    CUDPPHandle library = new CUDPPHandle();
    ok(JCudpp.cudppCreate(library));
    cleanUps.add(() -> ok(JCudpp.cudppDestroy(library)));
    return library;
  }

  Pointer onDevice(int... elements) {
    Pointer memory = new Pointer();
    ok(JCuda.cudaMalloc(memory, 4L * elements.length));
    cleanUps.add(() -> ok(JCuda.cudaFree(memory)));
    ok(
        JCuda.cudaMemcpy(
            memory, Pointer.to(elements), 4L * elements.length, cudaMemcpyHostToDevice));
    return memory;
  }

  int[] read(Pointer memory, int length) {
    int[] elements = new int[length];
    ok(JCuda.cudaMemcpy(Pointer.to(elements), memory, 4L * length, cudaMemcpyDeviceToHost));
    return elements;
  }
}

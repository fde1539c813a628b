package jcuda.jcudpp;

import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SA;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SCAN;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SORT_INVALID;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_SORT_MERGE;
import static jcuda.jcudpp.CUDPPAlgorithm.CUDPP_TRIDIAGONAL;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_DATATYPE_INVALID;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_INT;
import static jcuda.jcudpp.CUDPPDatatype.CUDPP_USHORT;
import static jcuda.jcudpp.CUDPPOption.CUDPP_OPTION_BACKWARD;
import static jcuda.jcudpp.CUDPPOption.CUDPP_OPTION_FORWARD;
import static jcuda.jcudpp.CUDPPOption.CUDPP_OPTION_INCLUSIVE;
import static jcuda.jcudpp.CUDPPOption.CUDPP_OPTION_KEYS_ONLY;
import static jcuda.jcudpp.CUDPPResult.CUDPP_ERROR_INVALID_HANDLE;
import static jcuda.jcudpp.CUDPPResult.CUDPP_ERROR_INVALID_PLAN;
import static jcuda.jcudpp.JCudpp.cudppDestroy;
import static jcuda.jcudpp.JCudpp.cudppDestroyPlan;
import static jcuda.jcudpp.JCudpp.cudppPlan;
import static jcuda.jcudpp.JCudpp.cudppRand;
import static jcuda.jcudpp.JCudpp.cudppScan;
import static jcuda.jcudpp.JCudpp.setExceptionsEnabled;
import static jcuda.jcudpp.JCudpp.setLogLevel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.Device;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jcuda.CudaException;
import jcuda.LogLevel;
import jcuda.Pointer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("arrays")
class ReportingTest extends CudppFixture {
  private final Pointer data = Pointer.to(new int[1]);

  @Test
  void constantsAndObjectsNameThemselves() {
    assertEquals("CUDPP_SORT_MERGE", CUDPPAlgorithm.stringFor(CUDPP_SORT_MERGE));
    assertEquals("CUDPP_USHORT", CUDPPDatatype.stringFor(CUDPP_USHORT));
    assertEquals("INVALID CUDPPDatatype: 99", CUDPPDatatype.stringFor(99));
    assertEquals("CUDPP_ERROR_INSUFFICIENT_RESOURCES", CUDPPResult.stringFor(4));
    assertEquals(
        "CUDPPConfiguration[CUDPP_SCAN,CUDPP_ADD,CUDPP_INT,CUDPP_OPTION_INCLUSIVE"
            + " CUDPP_OPTION_KEYS_ONLY ]",
        config(CUDPP_SCAN, CUDPP_INT, CUDPP_OPTION_KEYS_ONLY | CUDPP_OPTION_INCLUSIVE).toString());
    assertEquals("CUDPPHandle[nativeID=0xffffffffc0dabad1]", new CUDPPHandle().toString());
    assertEquals(
        "CUDPPHashTableConfig[CUDPP_BASIC_HASH_TABLE,kInputSize=0,space_usage=0.0]",
        new CUDPPHashTableConfig().toString());
  }

  @Test
  void badHandlesGiveTheirCodes() {
    CUDPPHandle destroyed = new CUDPPHandle();
    ok(cudppPlan(destroyed, config(CUDPP_SCAN, CUDPP_INT, 0), 1, 1, 0));
    String name = destroyed.toString();
    ok(cudppDestroyPlan(destroyed));
    assertEquals(name, destroyed.toString());
    CUDPPHandle scan = plan(CUDPP_SCAN, CUDPP_INT, 0);
    for (CUDPPHandle bad : List.of(destroyed, new CUDPPHandle(), library())) {
      assertFails(CUDPP_ERROR_INVALID_HANDLE, "plan handle", cudppScan(bad, data, data, 1));
      assertFails(CUDPP_ERROR_INVALID_HANDLE, "plan handle", cudppDestroyPlan(bad));
    }
    assertFails(CUDPP_ERROR_INVALID_PLAN, "CUDPP_SCAN", cudppRand(scan, data, 1));
    assertFails(
        CUDPP_ERROR_INVALID_HANDLE,
        "library handle",
        cudppPlan(scan, destroyed, config(CUDPP_SCAN, CUDPP_INT, 0), 1, 1, 0));
    assertEquals(new CUDPPHandle().toString(), destroyed.toString());
  }

  @Test
  void badConfigurationsAreIllegal() {
    CUDPPHandle plan = new CUDPPHandle();
    for (int algorithm : new int[] {CUDPP_TRIDIAGONAL, CUDPP_SA, CUDPP_SORT_INVALID, -1, 256}) {
      assertIllegal("config.algorithm", cudppPlan(plan, config(algorithm, CUDPP_INT, 0), 1, 1, 0));
    }
    assertIllegal(
        "config.datatype", cudppPlan(plan, config(CUDPP_SCAN, CUDPP_DATATYPE_INVALID, 0), 1, 1, 0));
    assertIllegal(
        "config.options",
        cudppPlan(
            plan,
            config(CUDPP_SCAN, CUDPP_INT, CUDPP_OPTION_FORWARD | CUDPP_OPTION_BACKWARD),
            1,
            1,
            0));
  }

  @Test
  void aNullArgumentAlwaysThrows() {
    assertEquals(
        "Parameter 'd_in' is null for cudppScan",
        assertThrows(NullPointerException.class, () -> cudppScan(new CUDPPHandle(), data, null, 1))
            .getMessage());
    assertThrows(
        NullPointerException.class,
        () -> cudppPlan(null, new CUDPPHandle(), new CUDPPConfiguration(), 1, 1, 0));
  }

  @Test
  void exceptionsAndTheLogFollowTheirSettings() {
    setLogLevel(LogLevel.LOG_QUIET);
    setExceptionsEnabled(true);
    CudaException thrown = assertThrows(CudaException.class, () -> cudppDestroy(new CUDPPHandle()));
    assertEquals("CUDPP_ERROR_INVALID_HANDLE", thrown.getMessage());
    assertTrue(thrown.getCause().getMessage().contains("never created"));
    setLogLevel(LogLevel.LOG_TRACE);
    library();
    assertEquals(List.of("Executing cudppCreate"), log);
  }

  @Test
  void bothJcudasOnTheClassPathAreOneClearError(@TempDir Path other) throws Exception {
    List<String> absent =
        Stream.of("jcuda/LibUtils.class", "jcuda/runtime/RuntimeCalls.class")
            .filter(name -> JCudpp.class.getResource("/" + name) == null)
            .toList();
    assertEquals(1, absent.size());
    Files.createDirectories(other.resolve("jcuda/runtime"));
    Files.createFile(other.resolve(absent.get(0)));
    URL[] path = {
      jarOf(JCudpp.class), jarOf(Pointer.class), jarOf(Device.class), other.toUri().toURL()
    };
    try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      Method initialize = loader.loadClass(JCudpp.class.getName()).getMethod("initialize");
      for (int attempt = 0; attempt < 2; attempt++) {
        Throwable error =
            assertThrows(InvocationTargetException.class, () -> initialize.invoke(null)).getCause();
        assertTrue(error.getMessage().contains("exclude io.upsweep:jcuda"), error::toString);
      }
    }
  }

  private static URL jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}

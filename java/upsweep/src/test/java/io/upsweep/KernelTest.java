package io.upsweep;

import static io.upsweep.Fixtures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class KernelTest {
  private static final String SOURCE =
      """
      struct Pair { int a; float b; };  // π
      __global__ void tell(double* seen, signed char a, short b, unsigned short c, int d, long e,
                           bool f, float g, double h, Pair p, const int* none, const int* some) {
        double all[] = {double(a), double(b), double(c), double(d), double(e), double(f), g, h,
                        double(p.a), p.b, double(none == nullptr), double(*some)};
        for (double value : all) *seen++ = value;
      }
      template <class T> __global__ void scale(T* x, T factor, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) x[i] *= factor;
      }
      """;
  private static final List<Kernel> KERNELS =
      Kernel.compileAll(SOURCE, List.of("tell", "scale<float>"));
  private static final Kernel TELL = KERNELS.get(0);
  private static final Kernel SCALE = KERNELS.get(1);

  @Test
  void compilesWithoutDevice() {
    assertEquals(Optional.empty(), Kernel.compilerProblem());
    assertEquals("scale<float>(float*, float, int)", SCALE.toString());
    assertEquals("k(.f32)", Kernel.fromPtx(".entry k(.param .f32 x) {}", "k").toString());
  }

  @Test
  void compileErrorCarriesTheLog() {
    CompileException error =
        assertThrows(
            CompileException.class, () -> Kernel.compile("\n__global__ void k() { größe; }", "k"));
    assertTrue(error.log().startsWith("kernel.cu(2): error"), error.log());
    assertTrue(error.getMessage().contains("größe"), error.getMessage());
    assertFails(NullPointerException.class, "options[0]", () -> Kernel.compile("", "k", null, ""));
  }

  @OnEveryDevice
  void everyKindOfArgumentArrivesIntact(Device device) {
    DoubleArray seen = device.doubles(12);
    byte[] pair =
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putInt(-6).putFloat(0.5f).array();
    IntArray some = device.copyOf(new int[] {1, 42}).slice(1, 2);
    Object[] arguments = {
      seen, (byte) -1, (short) -2, '\uffff', -4L, -5, true, 1.5f, 0.1, pair, null, some
    };
    if (!device.isGpu()) {
      assertFails(
          DeviceUnavailableException.class,
          "a kernel needs a GPU",
          () -> TELL.launch(device, Grid.of(1, 1), arguments));
      return;
    }
    TELL.launch(device, Grid.of(1, 1), arguments);
    assertArrayEquals(
        new double[] {-1, -2, 65535, -4, -5, 1, 1.5, 0.1, -6, 0.5, 1, 42}, seen.toArray());

    FloatArray x = device.copyOf(new float[] {1, 2, 3});
    assertFails(
        IllegalArgumentException.class,
        "65536 blocks in y, but this GPU's limit is 65535",
        () -> SCALE.launch(device, Grid.blocks(1, 65536, 1), x, 2f, 3));
    SCALE.launch(device, Grid.covering(x.length()), x, 2f, x.length());
    assertArrayEquals(new float[] {2, 4, 6}, x.toArray());
    assertTrue(SCALE.residentBlocks(device, 256, 0) > SCALE.residentBlocks(device, 1024, 0));
  }

  @OnEveryDevice
  void wrongArgumentIsNamed(Device device) {
    FloatArray x = device.floats(1);
    assertRefused(device, "takes 3, not 2", x, 2f);
    assertRefused(device, "argument 1 of scale<float>(float*, float, int)", device.ints(1), 2f, 1);
    assertRefused(device, "float cannot take a double", x, 2.0, 1);
    assertRefused(device, "int cannot take 4294967296", x, 2f, 1L << 32);
    assertRefused(device, "cannot take a float[]; pass device.copyOf(array)", new float[1], 2f, 1);
    assertRefused(device, "cannot take a String", x, "2", 1);
    assertRefused(device, "int cannot take an address", x, 2f, new Kernel.Address(8));
    try (Device other = Device.cpu()) {
      assertRefused(device, "int): belongs to another device", other.floats(1), 2f, 1);
    }
    x.close();
    assertFails(
        IllegalStateException.class,
        "argument 1 of scale<float>(float*, float, int): is closed",
        () -> SCALE.launch(device, Grid.of(1, 1), x, 2f, 1));
  }

  @Test
  void gridsCoverWhatTheyAreGiven() {
    assertEquals(Grid.of(0, 256), Grid.covering(0));
    assertEquals(Grid.of(1, 256), Grid.covering(256));
    assertEquals(Grid.of(2, 256), Grid.covering(257));
    assertEquals(Grid.of(1L << 62, 2), Grid.covering(Long.MAX_VALUE, 2));
    assertEquals(Grid.blocks(7, 2, 1).threads(16, 8, 1), Grid.covering(100, 16, 16, 8));
    assertFails(IllegalArgumentException.class, "length: -1", () -> Grid.covering(-1));
    assertFails(IllegalArgumentException.class, "at least 1", () -> Grid.covering(1, 0));
  }

  private static void assertRefused(Device device, String words, Object... arguments) {
    assertFails(
        IllegalArgumentException.class,
        words,
        () -> SCALE.launch(device, Grid.of(1, 1), arguments));
  }
}

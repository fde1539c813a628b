package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.upsweep.Device;
import io.upsweep.lambda.Offload.Shape;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class OffloadTest {
  @Test
  void takesOnlyWhatIsProvablyIndependentAndExact() throws Exception {
    assertNull(offload(Shape.FOR_EACH, "quotient", false).refusal());
    assertNull(offload(Shape.SET_DOUBLES, "sine", true).refusal());
    assertRefused("Math.sin", offload(Shape.SET_DOUBLES, "sine", false));
    assertRefused("other than that of its index", offload(Shape.FOR_EACH, "moved", true));
    assertRefused("other iterations write", offload(Shape.FOR_EACH, "running", true));
  }

  @Test
  void runsAllOrNothing() throws Exception {
    try (Device gpu = Device.best()) {
      assumeTrue(gpu.isGpu());
      Offload quotient = offload(Shape.FOR_EACH, "quotient", false);
      int[] in = {0, 1, 2, 3, 4};
      int[] out = {-1, -1, -1, -1, -1};
      assertEquals(OptionalLong.empty(), quotient.run(gpu, new Object[] {in, out}, null, 0, 4));
      assertEquals(OptionalLong.empty(), quotient.run(gpu, new Object[] {out, out}, null, 1, 3));
      assertArrayEquals(new int[] {-1, -1, -1, -1, -1}, out);
      assertEquals(OptionalLong.of(0), quotient.run(gpu, new Object[] {in, out}, null, 0, 3));
      assertArrayEquals(new int[] {4, 6, 12, -1, -1}, out);

      Object[] none = {};
      long[] target = {9, 9, 9};
      offload(Shape.SET_LONGS, "negative", false).run(gpu, none, target, 1, 3);
      assertArrayEquals(new long[] {9, -1, -2}, target);
      long sum = -99_999L * 100_000 / 2;
      assertEquals(
          OptionalLong.of(sum),
          offload(Shape.SUM_LONGS, "negative", false).run(gpu, none, null, 0, 100_000));
      assertEquals(
          OptionalLong.of((int) sum),
          offload(Shape.SUM_INTS, "negative", false).run(gpu, none, null, 0, 100_000));
    }
  }

  private static void quotient(int[] in, int[] out, int i) {
    out[i] = 12 / in[3 - i];
  }

  private static double sine(int i) {
    return Math.sin(i);
  }

  private static int negative(int i) {
    return -i;
  }

  private static void moved(int[] out, int i) {
    i++;
    out[i] = 0;
  }

  private static void running(int[] out, int i) {
    out[i] += out[i - 1];
  }

  private static void assertRefused(String reason, Offload offload) {
    assertTrue(offload.refusal().contains(reason), offload.refusal());
  }

  private static Offload offload(Shape shape, String name, boolean allowInexactMath)
      throws IllegalAccessException {
    Method method =
        Arrays.stream(OffloadTest.class.getDeclaredMethods())
            .filter(each -> each.getName().equals(name))
            .findAny()
            .orElseThrow();
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    return Offload.of(
        shape,
        lookup.revealDirect(lookup.unreflect(method)),
        method.getParameterCount() - 1,
        allowInexactMath);
  }
}

package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.upsweep.LongArray;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random methods, compiled by this JDK's javac, give the JVM's bits and exceptions as generated
 * code. -Dupsweep.test.seeds=N tries more of them.
 */
class RandomMethodTest {
  private static final int COUNT = 600;
  private static final int LARGE_METHODS = 12;
  private static final int FAULTS_TO_COMPARE = 3;
  private static final long POISON = 0x5a5a5a5a5a5a5a5aL;
  private static final double[] EDGES = {
    0,
    -0.0,
    1,
    -1,
    0.5,
    -0.5,
    2.5,
    0x1p31,
    -0x1p31,
    0x1p63,
    -0x1p63,
    0x1p-140,
    0x1p-1070,
    1e300,
    0.49999999999999994,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  private final SplittableRandom random = new SplittableRandom(1);
  private final int[] ints = new int[COUNT];
  private final long[] longs = new long[COUNT];
  private final float[] floats = new float[COUNT];
  private final double[] doubles = new double[COUNT];
  private final int[] table = random.ints(16).toArray();

  RandomMethodTest() {
    for (int i = 0; i < COUNT; i++) {
      ints[i] = i % 3 == 0 ? (int) edge() : random.nextInt() >> random.nextInt(32);
      longs[i] = i % 5 == 0 ? (long) edge() : random.nextLong() >> random.nextInt(64);
      floats[i] = i % 2 == 0 ? (float) edge() : Float.intBitsToFloat(random.nextInt());
      doubles[i] =
          i % 7 < 2 ? edge() : Math.scalb(random.nextDouble(-1, 1), random.nextInt(-9, 70));
    }
  }

  static LongStream seeds() {
    long first = Long.getLong("upsweep.test.firstSeed", 0);
    return LongStream.range(first, first + Long.getLong("upsweep.test.seeds", 8));
  }

  /** One seed in four makes many large methods, and the others one small one. */
  @ParameterizedTest
  @MethodSource("seeds")
  void agreeWithTheJvm(long seed, @TempDir Path folder) throws Exception {
    int methods = seed % 4 == 0 ? LARGE_METHODS : 1;
    compile(source(seed, methods), folder);
    URL[] path = {folder.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, getClass().getClassLoader());
        Place place = Place.generated()) {
      Method maker =
          Arrays.stream(loader.loadClass("Generated").getMethods())
              .filter(each -> each.getName().equals("loops"))
              .findAny()
              .orElseThrow();
      for (int method = 0; method < methods; method++) {
        LongArray out =
            place.device().copyOf(LongStream.generate(() -> POISON).limit(COUNT).toArray());
        Object[] loops =
            (Object[]) maker.invoke(null, method, ints, longs, floats, doubles, table, out);
        compare(place, (Lambda.IntToLong) loops[0], (Lambda.IntBody) loops[1], out);
      }
    }
  }

  /** After each fault the loop starts again behind it. */
  private static void compare(
      Place place, Lambda.IntToLong jvm, Lambda.IntBody body, LongArray out) {
    long[] expected = new long[COUNT];
    for (int from = 0, faults = 0; from < COUNT && faults < FAULTS_TO_COMPARE; faults++) {
      int start = from;
      RuntimeException fault = null;
      try {
        for (; from < COUNT; from++) {
          expected[from] = jvm.apply(from);
        }
        place.loops().forEach(start, COUNT, body);
      } catch (RuntimeException thrown) {
        assertNull(from == COUNT ? thrown : null, "only the generated code threw");
        fault = thrown;
      }
      if (fault != null) {
        Throwable thrown =
            assertThrows(fault.getClass(), () -> place.loops().forEach(start, COUNT, body));
        if (!Faults.isReadyMade(fault)) {
          assertEquals(fault.getMessage(), thrown.getMessage());
          assertEquals(
              fault.getStackTrace()[0].getLineNumber(), thrown.getStackTrace()[0].getLineNumber());
        }
      }
      int wrong = Arrays.mismatch(expected, start, from, out.toArray(), start, from);
      assertEquals(-1, wrong, "the results differ this far behind index " + start);
      from++;
    }
  }

  private static String source(long seed, int methods) {
    RandomSource random = new RandomSource(seed, methods == 1);
    StringBuilder all = new StringBuilder();
    StringBuilder cases = new StringBuilder();
    for (int i = 0; i < methods; i++) {
      all.append(random.method());
      cases.append(i + 1 < methods ? "case " + i : "default");
      cases.append(" -> m" + i + "(ints[i], longs[i], floats[i], doubles[i], table);\n");
    }
    return """
    import io.upsweep.lambda.Lambda;
    public class Generated {
      public static Object[] loops(int method, int[] ints, long[] longs, float[] floats,
          double[] doubles, int[] table, io.upsweep.LongArray out) {
        return new Object[] {
          (Lambda.IntToLong) i -> switch (method) { %1$s },
          (Lambda.IntBody) i -> out.set(i, switch (method) { %1$s })};
      }
      %2$s
    }
    """
        .formatted(cases, all);
  }

  /** Compiles a class named Generated. */
  static void compile(String source, Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("Generated.java"), source);
    String[] options = {
      "-nowarn", "-proc:none", "-cp", System.getProperty("java.class.path"), file.toString()
    };
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, options), source);
  }

  private double edge() {
    return EDGES[random.nextInt(EDGES.length)];
  }
}

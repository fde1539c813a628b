package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.Device;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.io.TempDir;

/** What the JVM does unasked: initialising classes, loading them late, and choosing overrides. */
class ClassRulesTest {
  private static final int[] TABLE = new int[2];

  private static final class FillsTable {
    static {
      Arrays.fill(TABLE, 9);
    }

    static int at(int i) {
      return TABLE[i];
    }
  }

  private static final class Broken {
    static final int VALUE = Integer.parseInt("none");
  }

  private static final class FilledByCallback {
    static final int[] VALUES = tabulate(i -> pause(i));
  }

  private static class Shape {
    int corners(int i) {
      return i;
    }
  }

  private static class Plain extends Shape {}

  private static class Square extends Plain {
    @Override
    int corners(int i) {
      return 4;
    }
  }

  @Test
  void aHelpersClassIsInitialisedFirst() {
    int[] out = new int[2];
    try (Place place = Place.generated()) {
      place.loops().forEach(2, i -> out[i] = FillsTable.at(i));
    }
    assertArrayEquals(new int[] {9, 9}, out);
  }

  @OnEveryDevice
  void aBrokenClassThatIsNeverReachedDoesNoHarm(Device device) {
    int[] out = new int[2];
    Lambda.IntBody body = i -> out[i] = i < 0 ? Broken.VALUE : 1;
    assertNotNull(obstacleTo(body));
    Parallel.on(device).forEach(2, body);
    assertArrayEquals(new int[] {1, 1}, out);
  }

  @OnEveryDevice
  void onlyAnObjectThatOverridesTheMethodKeepsTheLoopOnTheCpu(Device device) {
    int[] out = new int[2];
    for (Shape shape : new Shape[] {new Shape(), new Square(), new Plain(), new Square() {}}) {
      Lambda.IntBody body = i -> out[i] = shape.corners(i);
      if (shape instanceof Square) {
        assertEquals(
            "the lambda calls Shape.corners on an object that overrides it", obstacleTo(body));
      } else {
        assertNull(obstacleTo(body));
      }
      Parallel.on(device).forEach(2, body);
      assertArrayEquals(new int[] {shape.corners(0), shape.corners(1)}, out);
    }
  }

  @Test
  @Timeout(value = 60, threadMode = ThreadMode.SEPARATE_THREAD)
  void aLoopThatHasRunBeforeDoesNotDeadlockInAnInitializer() {
    assertArrayEquals(tabulate(i -> pause(i)), FilledByCallback.VALUES);
  }

  @Test
  void anUnusedFieldOfAMissingClassDoesNoHarm(@TempDir Path folder) throws Exception {
    RandomMethodTest.compile(
        """
        class Absent {}
        public class Generated implements io.upsweep.lambda.Lambda.IntToInt {
          Absent unused;
          int value = 7;
          public int apply(int i) { return value; }
        }
        """,
        folder);
    Files.delete(folder.resolve("Absent.class"));
    URL[] path = {folder.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, getClass().getClassLoader());
        Device cpu = Device.cpu()) {
      Lambda.IntToInt term =
          (Lambda.IntToInt) loader.loadClass("Generated").getConstructor().newInstance();
      Explanation why =
          Parallel.explain(
              () -> assertEquals(7, Parallel.on(cpu).reduce(1, 0, term, Integer::sum)));
      assertTrue(why.reason().contains("Absent"), why.toString());
    }
  }

  private static String obstacleTo(Lambda.IntBody body) {
    Job job = Job.line(0, 1, new Closure("body", body, Signature.INT_BODY));
    Program program = job.owner().programFor(job);
    return new GpuRun(program, job.captured(program), 0, 1).obstacle;
  }

  private static int[] tabulate(IntUnaryOperator function) {
    int[] values = new int[32];
    try (Device cpu = Device.cpu()) {
      Parallel.on(cpu).forEach(values.length, i -> values[i] = function.applyAsInt(i));
    }
    return values;
  }

  /** Leaves other threads the time to take an iteration. */
  private static int pause(int i) {
    LockSupport.parkNanos(1_000_000);
    return i;
  }
}

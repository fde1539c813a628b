import io.upsweep.lambda.Parallel;
import java.util.SplittableRandom;

/** Computes sin(cos(tan(x))) for millions of numbers, with a lambda and with a plain loop. */
public class Waves {
  private static final int COUNT = 4_000_000;

  public static void main(String[] args) {
    double[] x = new SplittableRandom(1).doubles(COUNT).toArray();
    double[] y = new double[COUNT];
    Runnable loop = () -> Parallel.forEach(COUNT, i -> y[i] = Math.sin(Math.cos(Math.tan(x[i]))));

    System.out.println(Parallel.explain(loop));
    System.out.printf("  lambda, once warm: %7.1f ms%n", milliseconds(loop));

    double[] expected = new double[COUNT];
    Runnable plain =
        () -> {
          for (int i = 0; i < COUNT; i++) {
            expected[i] = Math.sin(Math.cos(Math.tan(x[i])));
          }
        };
    System.out.printf("  plain loop:        %7.1f ms%n", milliseconds(plain));

    // Java leaves the last bits of these functions open.
    for (int i = 0; i < COUNT; i++) {
      if (!(Math.abs(y[i] - expected[i]) < 1e-14)) {
        throw new AssertionError("y[" + i + "] is " + y[i] + ", not " + expected[i]);
      }
    }
    System.out.println("  the results agree");
  }

  private static double milliseconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }
}

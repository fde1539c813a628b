import io.upsweep.lambda.Parallel;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Draws the Mandelbrot set with a lambda. Given a file name, it also saves the picture as PGM. */
public class Mandelbrot {
  private static final int WIDTH = 1440;
  private static final int HEIGHT = 1200;
  private static final int MAX_STEPS = 255;

  public static void main(String[] args) throws IOException {
    byte[] picture = new byte[WIDTH * HEIGHT];
    System.out.println(
        Parallel.explain(
            () -> Parallel.forEach(HEIGHT, WIDTH, (y, x) -> picture[y * WIDTH + x] = shade(x, y))));

    for (int y = 0; y < HEIGHT; y += 50) {
      StringBuilder line = new StringBuilder();
      for (int x = 0; x < WIDTH; x += 20) {
        int steps = Byte.toUnsignedInt(picture[y * WIDTH + x]);
        line.append(steps == MAX_STEPS ? '@' : " .:-=+*#".charAt(Math.min(steps / 3, 7)));
      }
      System.out.println(line);
    }

    for (int i = 0; i < picture.length; i++) {
      if (picture[i] != shade(i % WIDTH, i / WIDTH)) {
        throw new AssertionError("pixel " + i + " differs from plain Java's");
      }
    }
    System.out.println("Every pixel matches plain Java");

    if (args.length > 0) {
      try (OutputStream file = Files.newOutputStream(Path.of(args[0]))) {
        file.write(("P5 " + WIDTH + " " + HEIGHT + " 255\n").getBytes(StandardCharsets.US_ASCII));
        file.write(picture);
      }
    }
  }

  /** The number of steps after which the pixel's point escapes. */
  private static byte shade(int x, int y) {
    double startReal = 3.0 * x / WIDTH - 2.2;
    double startImaginary = 2.5 * y / HEIGHT - 1.25;
    double real = 0;
    double imaginary = 0;
    int steps = 0;
    while (steps < MAX_STEPS && real * real + imaginary * imaginary <= 4) {
      double nextReal = real * real - imaginary * imaginary + startReal;
      imaginary = 2 * real * imaginary + startImaginary;
      real = nextReal;
      steps++;
    }
    return (byte) steps;
  }
}

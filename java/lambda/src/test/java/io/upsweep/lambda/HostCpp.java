package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.HostArray;
import io.upsweep.Kernel;
import io.upsweep.LongArray;
import io.upsweep.internal.Core;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs a job's generated C++ in a process of its own, compiled for the host by $CXX or g++, with
 * traps on undefined behaviour. So the translator and the kernels are tested without a GPU.
 */
final class HostCpp {
  private static final Map<String, Path> EXECUTABLES = new ConcurrentHashMap<>();

  /** Turns with each launch, as on a GPU, so that a repeated call runs both ways. */
  private static boolean isBackward;

  /** In the order in which the process gets them. */
  private final List<DeviceArray> arrays = new ArrayList<>();

  private final ByteArrayOutputStream launchText = new ByteArrayOutputStream();
  private final Device cpu;

  private HostCpp(Device cpu) {
    this.cpu = cpu;
  }

  static long run(Device cpu, Job job) {
    if (job.count() == 0) {
      return new Router(cpu).applyAsLong(job);
    }
    Program program = job.owner().programFor(job);
    if (program.refusal != null) {
      throw new AssertionError(program.refusal.sentence());
    }
    GpuRun run = new GpuRun(program, job.captured(program), job.from(), job.to());
    assertTrue(run.obstacle == null && run.heap.takeRows());
    return run.runWith(cpu, false, inputs -> new HostCpp(cpu).launch(program, job, inputs))
        .conclude();
  }

  private Outcome launch(Program program, Job job, Object[] inputs) {
    LongArray scratch = cpu.longs(Workspace.SCRATCH_LONGS);
    LongArray report = cpu.longs(Outcome.REPORT_LONGS);
    Launch[] launches = program.launchesFor(job);
    try {
      write(launchText, launches.length);
      for (Launch launch : launches) {
        isBackward = !isBackward;
        Object[] arguments = launch.arguments(scratch, report, isBackward, inputs);
        write(launchText, launch.kernel(), launch.across(), launch.down(), launch.layers());
        write(
            launchText,
            Launch.THREADS / launch.blockHeight(),
            launch.blockHeight(),
            arguments.length);
        for (Object argument : arguments) {
          write(launchText, bitsOf(argument == null ? scratch : argument));
        }
      }
      exchange(executableOf(program));
    } catch (IOException | InterruptedException failure) {
      throw new AssertionError(failure);
    }
    return Outcome.of(report.toArray(), program);
  }

  private long bitsOf(Object argument) {
    if (argument instanceof Float number) {
      return Float.floatToRawIntBits(number);
    } else if (argument instanceof Double number) {
      return Double.doubleToRawLongBits(number);
    } else if (argument instanceof Number number) {
      return number.longValue();
    } else if (argument instanceof Character letter) {
      return letter;
    } else if (argument instanceof Boolean flag) {
      return flag ? 1 : 0;
    } else if (!arrays.contains(argument)) {
      arrays.add((DeviceArray) argument);
    }
    return arrays.indexOf(argument);
  }

  private void exchange(Path executable) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(executable.toString()).start();
    try (OutputStream in = process.getOutputStream()) {
      write(in, arrays.size());
      for (DeviceArray array : arrays) {
        byte[] bytes = new byte[bytesOf(array)];
        array.copyTo(asElementsOf(array, bytes));
        write(in, bytes.length);
        in.write(bytes);
      }
      launchText.writeTo(in);
    }
    ByteBuffer results = ByteBuffer.wrap(process.getInputStream().readAllBytes());
    assertEquals(0, process.waitFor(), "the generated code crashed, or did something undefined");
    for (DeviceArray array : arrays) {
      byte[] bytes = new byte[bytesOf(array)];
      results.get(bytes);
      array.copyFrom(asElementsOf(array, bytes));
    }
  }

  private static HostArray asElementsOf(DeviceArray array, byte[] bytes) {
    return Core.get().view(bytes, 0, (int) array.length(), array.type());
  }

  private static int bytesOf(DeviceArray array) {
    return (int) array.length() * array.type().bytes();
  }

  private static Path executableOf(Program program) throws IOException, InterruptedException {
    String kernels = String.join(", ", program.recipe.form().kernels());
    String source =
        program.translation.source() + "int main() { return host::serve<" + kernels + ">(); }";
    Path known = EXECUTABLES.get(source);
    if (known != null) {
      return known;
    }
    if (Kernel.compilerProblem().isEmpty()) {
      program.kernels(); // NVRTC must take it too.
    }
    Path executable = Files.createTempFile("lambda-", "");
    executable.toFile().deleteOnExit();
    List<String> command = new ArrayList<>(List.of(System.getenv().getOrDefault("CXX", "g++")));
    command.addAll(List.of("-std=c++17", "-w", "-ffp-contract=off", "-fno-strict-aliasing"));
    command.addAll(
        List.of("-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error"));
    command.addAll(List.of("-x", "c++", "-", "-o", executable.toString()));
    Process compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream in = compiler.getOutputStream();
        InputStream shim = HostCpp.class.getResourceAsStream("host_cuda.hpp")) {
      shim.transferTo(in);
      in.write(source.getBytes(StandardCharsets.UTF_8));
    }
    String log = new String(compiler.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, compiler.waitFor(), log);
    EXECUTABLES.put(source, executable);
    return executable;
  }

  private static void write(OutputStream stream, long... numbers) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.allocate(numbers.length * Long.BYTES).order(ByteOrder.nativeOrder());
    bytes.asLongBuffer().put(numbers);
    stream.write(bytes.array());
  }
}

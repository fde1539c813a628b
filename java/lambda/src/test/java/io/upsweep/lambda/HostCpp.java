package io.upsweep.lambda;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.upsweep.Device;
import io.upsweep.DeviceArray;
import io.upsweep.HostArray;
import io.upsweep.Type;
import io.upsweep.internal.Core;
import io.upsweep.lambda.Workspace.Outcome;
import io.upsweep.lambda.translate.Input;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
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

  /** Heap and device arrays, in the order in which the process gets them. */
  private final List<Object> arrays = new ArrayList<>();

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
    Outcome outcome;
    try {
      outcome = new HostCpp(cpu).run(program, job);
    } catch (IOException | InterruptedException failure) {
      throw new AssertionError(failure);
    }
    return outcome.conclude(job);
  }

  private Outcome run(Program program, Job job) throws IOException, InterruptedException {
    long[] scratch = new long[Workspace.SCRATCH_LONGS];
    long[] report = new long[Workspace.REPORT_LONGS];
    List<Launch> launches = Launch.of(job, program.translation.width());
    write(launchText, launches.size());
    for (Launch launch : launches) {
      List<Object> arguments = new ArrayList<>(List.of(scratch, report));
      arguments.addAll(launch.arguments());
      for (Input input : program.translation.inputs()) {
        arguments.addAll(argumentsFor(input, input.read(job.captured())));
      }
      write(launchText, launch.kernel(), launch.across(), launch.down(), launch.layers());
      write(
          launchText,
          Launch.THREADS / launch.blockHeight(),
          launch.blockHeight(),
          arguments.size());
      for (Object argument : arguments) {
        write(launchText, bitsOf(argument));
      }
    }
    exchange(executableOf(program));
    return Outcome.of(LongBuffer.wrap(report), program.translation.sites());
  }

  private static List<Object> argumentsFor(Input input, Object value) {
    if (input.isHeapArray()) {
      return List.of(value, Array.getLength(value), 0, new byte[Array.getLength(value)]);
    } else if (input.isDeviceArray()) {
      return List.of(value, ((DeviceArray) value).length());
    }
    return input.isScalar() ? List.of(value) : List.of();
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
      arrays.add(argument);
    }
    return arrays.indexOf(argument);
  }

  private void exchange(Path executable) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(executable.toString()).start();
    List<byte[]> contents = new ArrayList<>();
    try (OutputStream in = process.getOutputStream()) {
      write(in, arrays.size());
      for (Object array : arrays) {
        byte[] bytes = new byte[bytesOf(array)];
        copy(array, bytes, true);
        contents.add(bytes);
        write(in, bytes.length);
        in.write(bytes);
      }
      launchText.writeTo(in);
    }
    for (int i = 0; i < arrays.size(); i++) {
      process.getInputStream().readNBytes(contents.get(i), 0, contents.get(i).length);
      copy(arrays.get(i), contents.get(i), false);
    }
    assertEquals(0, process.waitFor(), "the generated code crashed, or did something undefined");
  }

  private void copy(Object array, byte[] bytes, boolean toBytes) {
    DeviceArray between = array instanceof DeviceArray own ? own : cpu.bytes(bytes.length);
    HostArray flat = Core.get().view(bytes, 0, (int) between.length(), between.type());
    HostArray heap = between == array ? null : Core.get().view(array, 0, bytes.length, Type.BYTE);
    HostArray from = toBytes ? heap : flat;
    HostArray to = toBytes ? flat : heap;
    if (from != null) {
      between.copyFrom(from);
    }
    if (to != null) {
      between.copyTo(to);
    }
  }

  private static int bytesOf(Object array) {
    return array instanceof DeviceArray own
        ? (int) own.length() * own.type().bytes()
        : Array.getLength(array) * HeapCopy.typeOfWidth(array).bytes();
  }

  private static Path executableOf(Program program) throws IOException, InterruptedException {
    String kernels = String.join(", ", program.recipe.form().kernels());
    String source =
        program.translation.source() + "int main() { return host::serve<" + kernels + ">(); }";
    Path known = EXECUTABLES.get(source);
    if (known != null) {
      return known;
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

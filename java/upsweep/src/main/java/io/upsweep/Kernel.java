package io.upsweep;

import io.upsweep.internal.NativeDevice;
import io.upsweep.internal.NativeKernel;
import io.upsweep.internal.Natives;
import io.upsweep.internal.Utf8;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;

/**
 * A CUDA {@code __global__} function of your own.
 *
 * <pre>{@code
 * Kernel scale = Kernel.compile(source, "scale");
 * scale.launch(device, Grid.covering(x.length()), x, 2f, x.length());
 * }</pre>
 *
 * <p>A kernel belongs to no device, any thread may launch it, and it needs no closing.
 */
public final class Kernel {
  private final long address;
  private final String signature;

  /**
   * An argument for a pointer: memory that the GPU can reach, of which nothing is checked.
   *
   * @param value the address
   */
  public record Address(long value) {}

  private Kernel(long address) {
    this.address = address;
    Reclaimer.CLEANER.register(this, new Release(address));
    this.signature = NativeKernel.signature(address);
  }

  /**
   * Compiles CUDA C++ with NVRTC, or finds the result in the cache. Needs no GPU.
   *
   * @param name the kernel's name as the source would write it, such as {@code "scale<float>"}
   * @param options NVRTC's, such as {@code "-DTILE=32"}
   * @throws CompileException with the compiler's log
   * @throws DeviceUnavailableException if NVRTC cannot be loaded, saying how to get it
   */
  public static Kernel compile(String source, String name, String... options) {
    return compileAll(source, List.of(Checks.notNull("name", name)), options).get(0);
  }

  /**
   * As {@link #compile}, for several kernels in one compilation. They share the source's {@code
   * __device__} variables.
   */
  public static List<Kernel> compileAll(String source, List<String> names, String... options) {
    byte[][] encoded = Utf8.ofAll("names", Checks.notNull("names", names).toArray(new String[0]));
    long[] addresses = new long[encoded.length];
    Natives.require();
    NativeKernel.compile(
        Utf8.of("source", source), encoded, Utf8.ofAll("options", options), addresses);
    Kernel[] kernels = new Kernel[addresses.length];
    for (int i = 0; i < kernels.length; i++) {
      kernels[i] = new Kernel(addresses[i]);
    }
    return List.of(kernels);
  }

  /**
   * Takes the {@code .entry} of this name from PTX, which needs no NVRTC. The driver compiles it at
   * the first launch, which throws {@link CompileException} if it cannot.
   */
  public static Kernel fromPtx(String ptx, String name) {
    Natives.require();
    return new Kernel(NativeKernel.fromPtx(Utf8.of("ptx", ptx), Utf8.of("name", name)));
  }

  /** Loads NVRTC if need be, and returns why that fails, if it does. */
  public static Optional<String> compilerProblem() {
    String problem = Natives.areAvailable() ? NativeKernel.compilerProblem() : Natives.problem();
    return problem.isEmpty() ? Optional.empty() : Optional.of(problem);
  }

  /**
   * Enqueues this kernel, in order with the device's other calls.
   *
   * @param arguments a {@link DeviceArray}, an {@link Address} or null for a pointer; a {@code
   *     Float} or {@code Double}; any integer, {@code Character} or {@code Boolean} for an integer
   *     parameter that has its width or holds its value; a {@code byte[]} for a struct. An array
   *     counts as written unless its parameter points to {@code const}.
   * @throws IllegalArgumentException naming the argument that does not fit its parameter, or the
   *     limit that the grid exceeds
   * @throws DeviceUnavailableException if the device is the CPU
   */
  public void launch(Device device, Grid grid, Object... arguments) {
    long[] shape = Checks.notNull("grid", grid).shape;
    Object[] objects = new Object[Checks.notNull("arguments", arguments).length];
    long[] kindsAndBits = new long[2 * objects.length];
    try (Call call = Checks.notNull("device", device).call()) {
      for (int i = 0; i < objects.length; i++) {
        Object argument = arguments[i];
        if (argument instanceof DeviceArray array) {
          kindsAndBits[2 * i] = NativeKernel.ARRAY;
          objects[i] = spanOf(call, array, i);
        } else {
          encode(argument, i, kindsAndBits);
          objects[i] = argument;
        }
      }
      NativeKernel.launch(address, call.device(), shape, kindsAndBits, objects);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns how many blocks of this size the whole GPU runs at once. */
  public int residentBlocks(Device device, int threadsPerBlock, int sharedBytes) {
    Checks.notNegative("threads", threadsPerBlock);
    Checks.notNegative("shared bytes", sharedBytes);
    try (Call call = Checks.notNull("device", device).call()) {
      return NativeKernel.residentBlocks(address, call.device(), threadsPerBlock, sharedBytes);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns, for example, "scale(float*, float, int)". */
  @Override
  public String toString() {
    return signature;
  }

  // The name is joined only for a refusal, which keeps that cost out of a launch.
  private Object spanOf(Call call, DeviceArray array, int index) {
    try {
      return call.span("", array);
    } catch (IllegalArgumentException | IllegalStateException refusal) {
      return call.span(nameOf(index), array);
    }
  }

  private void encode(Object argument, int index, long[] kindsAndBits) {
    int kind;
    long bits = 0;
    if (argument instanceof Long number) {
      kind = Long.BYTES;
      bits = number;
    } else if (argument instanceof Integer number) {
      kind = Integer.BYTES;
      bits = number;
    } else if (argument instanceof Address memory) {
      kind = NativeKernel.ADDRESS;
      bits = memory.value;
    } else if (argument instanceof Float number) {
      kind = NativeKernel.FLOAT;
      bits = Float.floatToRawIntBits(number);
    } else if (argument instanceof Double number) {
      kind = NativeKernel.DOUBLE;
      bits = Double.doubleToRawLongBits(number);
    } else if (argument instanceof Boolean flag) {
      kind = Byte.BYTES;
      bits = flag ? 1 : 0;
    } else if (argument instanceof Byte number) {
      kind = Byte.BYTES;
      bits = number;
    } else if (argument instanceof Short number) {
      kind = Short.BYTES;
      bits = number;
    } else if (argument instanceof Character letter) {
      kind = Character.BYTES;
      bits = letter;
    } else if (argument instanceof byte[]) {
      kind = NativeKernel.STRUCT;
    } else if (argument == null) {
      kind = NativeKernel.ADDRESS;
    } else {
      throw new IllegalArgumentException(
          nameOf(index)
              + ": a kernel cannot take a "
              + argument.getClass().getSimpleName()
              + (argument.getClass().isArray() ? "; pass device.copyOf(array)" : ""));
    }
    kindsAndBits[2 * index] = kind;
    kindsAndBits[2 * index + 1] = bits;
  }

  private String nameOf(int index) {
    return "argument " + (index + 1) + " of " + signature;
  }

  private record Release(long address) implements Runnable {
    @Override
    public void run() {
      NativeDevice.free(address);
    }
  }
}

package jcuda.utils;

import io.upsweep.internal.CodedFailure;
import io.upsweep.internal.LegacyCalls;
import io.upsweep.internal.Location;
import io.upsweep.internal.NativeCudart;
import io.upsweep.internal.NativeDriver;
import io.upsweep.internal.NativeNvrtc;
import io.upsweep.internal.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.internal.Pointers;
import jcuda.runtime.dim3;

/**
 * Compiles or loads a kernel and calls it, in the thread's context or else a new one. It compiles
 * with NVRTC, and so needs no nvcc. Every failure is a {@link CudaException}.
 */
public final class KernelLauncher {
  private static final LegacyCalls CALLS =
      new LegacyCalls(KernelLauncher.class, CUresult::stringFor, CudaException::new);

  private static volatile int deviceNumber;

  private final long context;
  private final long module;
  private final long function;

  private dim3 grid = new dim3();
  private dim3 block = new dim3();
  private int sharedBytes;
  private CUstream stream;

  private KernelLauncher(long context, long module, String functionName) {
    this.context = context;
    this.module = module;
    this.function = NativeDriver.function(module, Utf8.of("functionName", functionName));
  }

  /** Names the folder of nvcc, whose toolkit is then the first place to look for NVRTC. */
  public static void setCompilerPath(String path) {
    CALLS.initialize();
    String root = path == null || path.isEmpty() ? "" : Path.of(path, "..").toString();
    NativeNvrtc.preferToolkit(Utf8.of("path", root));
  }

  /** Picks the GPU on which a thread without a context gets one. */
  public static void setDeviceNumber(int number) {
    deviceNumber = number;
  }

  /** Compiles source with an {@code extern "C"} kernel of this name. */
  public static KernelLauncher compile(
      String sourceCode, String functionName, String... nvccArguments) {
    return open(() -> Nvcc.compile(sourceCode, nvccArguments), functionName);
  }

  /** Loads the PTX file beside a source file if that is newer; else compiles, and writes it. */
  public static KernelLauncher create(
      String cuFileName, String functionName, String... nvccArguments) {
    return create(cuFileName, functionName, false, nvccArguments);
  }

  /** With {@code forceRebuild}, compiles the file whatever PTX lies beside it. */
  public static KernelLauncher create(
      String cuFileName, String functionName, boolean forceRebuild, String... nvccArguments) {
    return open(() -> Nvcc.compileFile(cuFileName, forceRebuild, nvccArguments), functionName);
  }

  /** Loads a PTX file or a cubin. */
  public static KernelLauncher load(String moduleFileName, String functionName) {
    return open(() -> Files.readAllBytes(Path.of(moduleFileName)), functionName);
  }

  /** Loads PTX or a cubin from a stream, which stays open. */
  public static KernelLauncher load(InputStream moduleInputStream, String functionName) {
    return open(() -> moduleInputStream.readAllBytes(), functionName);
  }

  /** Returns a launcher for another kernel of the same module. */
  public KernelLauncher forFunction(String functionName) {
    return throwing(() -> new KernelLauncher(context, module, functionName));
  }

  public CUmodule getModule() {
    CUmodule handle = new CUmodule();
    Pointers.store(handle, module);
    return handle;
  }

  public KernelLauncher setGridSize(int x, int y) {
    return setGridSize(x, y, grid.z);
  }

  public KernelLauncher setGridSize(int x, int y, int z) {
    grid = new dim3(x, y, z);
    return this;
  }

  public KernelLauncher setBlockSize(int x, int y, int z) {
    block = new dim3(x, y, z);
    return this;
  }

  public KernelLauncher setSharedMemSize(int sharedMemSize) {
    sharedBytes = sharedMemSize;
    return this;
  }

  public KernelLauncher setStream(CUstream stream) {
    this.stream = stream;
    return this;
  }

  public KernelLauncher setup(dim3 gridSize, dim3 blockSize) {
    return setGridSize(gridSize.x, gridSize.y, gridSize.z)
        .setBlockSize(blockSize.x, blockSize.y, blockSize.z);
  }

  public KernelLauncher setup(dim3 gridSize, dim3 blockSize, int sharedMemSize) {
    return setup(gridSize, blockSize).setSharedMemSize(sharedMemSize);
  }

  public KernelLauncher setup(dim3 gridSize, dim3 blockSize, int sharedMemSize, CUstream stream) {
    return setup(gridSize, blockSize, sharedMemSize).setStream(stream);
  }

  /** Launches the kernel with pointers and boxed numbers as its arguments, and waits for it. */
  public void call(Object... arguments) {
    int[] shape = {grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes};
    Location[] values = new Location[arguments.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = Pointers.locate(pointerTo(arguments[i], i));
    }
    throwing(
        () -> {
          NativeDriver.pushContext(context);
          try {
            NativeDriver.launch(function, shape, Pointers.handleOf(stream), values);
            NativeCudart.synchronize();
          } finally {
            NativeDriver.popContext();
          }
          return this;
        });
  }

  private static Pointer pointerTo(Object argument, int index) {
    if (argument instanceof Pointer pointer) {
      return Pointer.to(pointer);
    } else if (argument instanceof Byte number) {
      return Pointer.to(new byte[] {number});
    } else if (argument instanceof Short number) {
      return Pointer.to(new short[] {number});
    } else if (argument instanceof Integer number) {
      return Pointer.to(new int[] {number});
    } else if (argument instanceof Long number) {
      return Pointer.to(new long[] {number});
    } else if (argument instanceof Float number) {
      return Pointer.to(new float[] {number});
    } else if (argument instanceof Double number) {
      return Pointer.to(new double[] {number});
    }
    throw new CudaException(
        "argument " + (index + 1) + ": " + argument + " is neither a Pointer nor a number");
  }

  private static KernelLauncher open(Step<byte[]> image, String functionName) {
    return throwing(
        () -> {
          long current = NativeDriver.currentContext();
          long context = current != 0 ? current : NativeDriver.createContext(deviceNumber, 0);
          long module = NativeDriver.loadModule(image.get());
          try {
            return new KernelLauncher(context, module, functionName);
          } catch (RuntimeException noSuchKernel) {
            NativeDriver.unloadModule(module);
            throw noSuchKernel;
          }
        });
  }

  private static <T> T throwing(Step<T> step) {
    CALLS.initialize();
    try {
      return step.get();
    } catch (CodedFailure failure) {
      throw new CudaException(
          CUresult.stringFor(failure.code()) + ": " + failure.getMessage(), failure);
    } catch (IOException unreadable) {
      throw new CudaException("Could not read the kernel: " + unreadable, unreadable);
    }
  }

  private interface Step<T> {
    T get() throws IOException;
  }
}

package jcuda.driver;

import static io.upsweep.internal.LegacyCalls.given;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.upsweep.internal.CodedFailure;
import io.upsweep.internal.LegacyCalls;
import io.upsweep.internal.NativeCudart;
import io.upsweep.internal.NativeDriver;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import jcuda.CudaException;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.internal.Pointers;

/** What the methods of {@link JCudaDriver} are made of. */
final class DriverCalls {
  static final LegacyCalls CALLS =
      new LegacyCalls(JCudaDriver.class, CUresult::stringFor, CudaException::new);

  private DriverCalls() {}

  /** Unlike the runtime API, this one never lets the host stand in for a GPU. */
  static int call(String function, Runnable body) {
    return CALLS.run(
        function,
        () -> {
          NativeDriver.requireGpu();
          body.run();
        });
  }

  static int inContext(String function, Runnable body) {
    return CALLS.run(
        function,
        () -> {
          NativeDriver.requireContext();
          body.run();
        });
  }

  /** Makes a call whose result is a handle. */
  static int fill(String function, NativePointerObject result, String name, LongSupplier body) {
    return call(function, () -> Pointers.store(given(result, name), body.getAsLong()));
  }

  static int fillInContext(
      String function, NativePointerObject result, String name, LongSupplier body) {
    return inContext(function, () -> Pointers.store(given(result, name), body.getAsLong()));
  }

  /** Work that is still running is no failure, and so is not logged. */
  static int query(String function, BooleanSupplier isDone) {
    boolean[] done = {true};
    int result = inContext(function, () -> done[0] = isDone.getAsBoolean());
    return done[0] ? result : CALLS.report(CUresult.CUDA_ERROR_NOT_READY, null);
  }

  static long handleOf(NativePointerObject object, String name) {
    return Pointers.handleOf(given(object, name));
  }

  static int ordinalOf(CUdevice device) {
    return (int) handleOf(device, "dev");
  }

  static int existing(int ordinal) {
    int count = NativeCudart.deviceCount();
    if (ordinal < 0 || ordinal >= count) {
      throw new CodedFailure(
          CUresult.CUDA_ERROR_INVALID_DEVICE, "there is no GPU " + ordinal + " among " + count);
    }
    return ordinal;
  }

  static void readName(byte[] name, int length, CUdevice device) {
    if (length < 1 || length > given(name, "name").length) {
      throw invalid("len: is " + length + ", and name has " + name.length + " bytes");
    }
    byte[] whole = NativeCudart.name(ordinalOf(device)).getBytes(UTF_8);
    int kept = Math.min(whole.length, length - 1);
    System.arraycopy(whole, 0, name, 0, kept);
    name[kept] = 0;
  }

  static byte[] readFile(String path) {
    try (InputStream file = new FileInputStream(given(path, "fname"))) {
      return file.readAllBytes();
    } catch (IOException error) {
      throw new CodedFailure(CUresult.CUDA_ERROR_FILE_NOT_FOUND, error.getMessage());
    }
  }

  static byte[] utf8(String text, String name) {
    return given(text, name).getBytes(UTF_8);
  }

  static void findVariable(CUdeviceptr pointer, long[] bytes, CUmodule module, String name) {
    long[] found = new long[2];
    NativeDriver.variable(handleOf(module, "hmod"), utf8(name, "name"), found);
    if (pointer != null) {
      Pointers.store(pointer, found[0]);
    }
    if (bytes != null) {
      bytes[0] = found[1];
    }
  }

  static int copy(
      String function, Pointer dst, Pointer src, long bytes, int kind, NativePointerObject stream) {
    return inContext(function, () -> Pointers.copy(dst, bytes, src, bytes, bytes, 1, kind, stream));
  }

  static void launch(CUfunction f, int[] shape, CUstream stream, Pointer params, Pointer extra) {
    if (extra != null) {
      throw invalid("extra: must be null; pass the arguments in kernelParams");
    }
    NativeDriver.launch(
        handleOf(f, "f"), shape, Pointers.handleOf(stream), Pointers.locateEach(params));
  }

  private static CodedFailure invalid(String cause) {
    return new CodedFailure(CUresult.CUDA_ERROR_INVALID_VALUE, cause);
  }
}

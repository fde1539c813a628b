package jcuda.runtime;

import static io.upsweep.internal.LegacyCalls.given;
import static jcuda.internal.Pointers.BLOCKING;

import io.upsweep.internal.CodedFailure;
import io.upsweep.internal.LegacyCalls;
import io.upsweep.internal.Location;
import io.upsweep.internal.NativeCudart;
import java.util.function.BooleanSupplier;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.internal.Pointers;

/** What the methods of {@link JCuda} are made of. */
final class RuntimeCalls {
  static final LegacyCalls CALLS =
      new LegacyCalls(JCuda.class, cudaError::stringFor, CudaException::new);
  static final ThreadLocal<Integer> LAST_ERROR = ThreadLocal.withInitial(() -> 0);

  private static final long PITCH_ALIGNMENT = 512;

  private RuntimeCalls() {}

  static int call(String function, Runnable body) {
    return CALLS.run(
        function,
        () -> {
          try {
            body.run();
          } catch (CodedFailure failure) {
            LAST_ERROR.set(failure.code());
            throw failure;
          }
        });
  }

  /** Work that is still running is no failure, and so is neither logged nor remembered. */
  static int query(String function, BooleanSupplier isDone) {
    boolean[] done = {true};
    int result = call(function, () -> done[0] = isDone.getAsBoolean());
    return done[0] ? result : CALLS.report(cudaError.cudaErrorNotReady, null);
  }

  static long handleOf(cudaStream_t stream) {
    return Pointers.handleOf(stream);
  }

  static long handleOf(cudaEvent_t event, String name) {
    return Pointers.handleOf(given(event, name));
  }

  static void allocateRows(Pointer devPtr, long[] pitch, long width, long rows) {
    long rowBytes = (width + PITCH_ALIGNMENT - 1) & -PITCH_ALIGNMENT;
    if ((width | rowBytes | rows) < 0 || Math.multiplyHigh(rowBytes, rows) != 0) {
      throw new CodedFailure(cudaError.cudaErrorMemoryAllocation, "no device holds that much");
    }
    given(pitch, "pitch")[0] = rowBytes;
    Pointers.allocate(devPtr, "devPtr", NativeCudart.DEVICE, rowBytes * rows, 0);
  }

  static void fill(
      Pointer devPtr, long pitch, int value, long width, long rows, cudaStream_t stream) {
    Location to = Pointers.locate(given(devPtr, "devPtr"));
    NativeCudart.fill(to, pitch, value, width, rows, handleOf(stream), stream == BLOCKING);
  }

  static void addCallback(cudaStream_t stream, cudaStreamCallback callback, Object userData) {
    given(callback, "callback");
    NativeCudart.addCallback(handleOf(stream), status -> callback.call(stream, status, userData));
  }
}

package jcuda.internal;

import static io.upsweep.internal.LegacyCalls.given;

import io.upsweep.internal.CodedFailure;
import io.upsweep.internal.Location;
import io.upsweep.internal.NativeCudart;
import io.upsweep.internal.NativeMemory;
import io.upsweep.internal.PointerFields;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.runtime.cudaError;
import jcuda.runtime.cudaStream_t;

/** Handles and memory, which the runtime API and the driver API share. Not for programs. */
public final class Pointers {
  /** In place of a stream: the default one, and the call blocks. */
  public static final cudaStream_t BLOCKING = new cudaStream_t();

  private static final PointerFields FIELDS = PointerFields.of(Pointer.class);

  private Pointers() {}

  /** Returns 0 for null. */
  public static long handleOf(NativePointerObject object) {
    return FIELDS.addressOf(object);
  }

  public static Location locate(Pointer pointer) {
    return FIELDS.locate(pointer);
  }

  /** Returns where each value of a kernel's {@code Pointer.to(Pointer.to(value), ...)} is. */
  public static Location[] locateEach(Pointer list) {
    if (list == null) {
      return new Location[0];
    }
    if (!((Object) FIELDS.pointers().get(list) instanceof Object[] values)) {
      throw new CodedFailure(
          cudaError.cudaErrorInvalidValue, "kernelParams: is not a pointer to pointers");
    }
    Location[] locations = new Location[(int) (locate(list).bytes() / Long.BYTES)];
    for (int i = 0; i < locations.length; i++) {
      Object value = values[values.length - locations.length + i];
      locations[i] = locate(value instanceof Pointer pointer ? pointer : null);
    }
    return locations;
  }

  public static void store(NativePointerObject object, long value) {
    FIELDS.set(object, value, null);
  }

  /** For calls that take only memory from CUDA. */
  public static long addressOf(Pointer pointer, String name) {
    Location location = FIELDS.locate(given(pointer, name));
    if (location.holder() != null) {
      throw new CodedFailure(
          cudaError.cudaErrorInvalidValue, name + ": is a Java array or buffer, not CUDA's memory");
    }
    return location.offset();
  }

  public static void allocate(Pointer pointer, String name, int kind, long bytes, int flags) {
    store(given(pointer, name), 0);
    long address = NativeCudart.allocate(kind, bytes, flags);
    boolean viewable = kind != NativeCudart.DEVICE && address != 0;
    int viewBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
    FIELDS.set(pointer, address, viewable ? NativeMemory.newBuffer(address, viewBytes) : null);
  }

  public static void release(Pointer pointer, String name, int kind) {
    long address = addressOf(pointer, name);
    NativeCudart.release(kind, address);
    store(pointer, address); // takes the view away
  }

  public static void copy(
      Pointer dst,
      long dstPitch,
      Pointer src,
      long srcPitch,
      long width,
      long rows,
      int kind,
      NativePointerObject stream) {
    Location to = locate(given(dst, "dst"));
    Location from = locate(given(src, "src"));
    NativeCudart.copy(
        to, dstPitch, from, srcPitch, width, rows, kind, handleOf(stream), stream == BLOCKING);
    FIELDS.updateTargets(dst, to, Pointer::new);
  }
}

package jcuda;

/** An address or a handle, which the call that creates the thing fills in. */
public abstract class NativePointerObject {
  // Read and written by name, as the real JCuda's is: see io.upsweep.internal.PointerFields.
  private long nativePointer;

  protected NativePointerObject() {}

  protected NativePointerObject(long nativePointer) {
    this.nativePointer = nativePointer;
  }

  protected NativePointerObject(NativePointerObject other) {
    this(other.nativePointer);
  }

  protected long getNativePointer() {
    return nativePointer;
  }

  /** Compares the class and the address, without any offset. */
  @Override
  public boolean equals(Object other) {
    return other != null
        && other.getClass() == getClass()
        && ((NativePointerObject) other).nativePointer == nativePointer;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(nativePointer);
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "[nativePointer=0x" + Long.toHexString(nativePointer) + "]";
  }
}

package io.upsweep;

/**
 * What a plan computes: a primitive, an element type and options. Immutable, and a value.
 *
 * @param <P> the plan that {@link Device#plan} makes of it
 */
public abstract class Configuration<P extends Plan> {
  static final int UNSIGNED = 1;
  static final int EXCLUSIVE = 2;

  /** A backward scan or compaction, a descending sort, or a selection of the smallest. */
  static final int REVERSED = 4;

  static final int LONG_INDICES = 8;

  final Type type;
  final int flags;

  /** What else tells two configurations of one class apart, as a number. */
  private final long variant;

  Configuration(Type type, int flags, long variant) {
    this.type = Checks.notNull("type", type);
    this.flags = flags;
    this.variant = variant;
    if (has(UNSIGNED) && type.isFloat()) {
      throw new IllegalArgumentException("type: " + type + " cannot be unsigned");
    }
  }

  /** Returns the type of the elements, or of a sort's keys. */
  public final Type type() {
    return type;
  }

  @Override
  public final boolean equals(Object other) {
    return other instanceof Configuration<?> that
        && getClass() == that.getClass()
        && type == that.type
        && flags == that.flags
        && variant == that.variant;
  }

  @Override
  public final int hashCode() {
    return (Long.hashCode(variant) * 31 + flags) * 31 + type.ordinal();
  }

  final boolean has(int flag) {
    return (flags & flag) != 0;
  }

  final int typeCode() {
    return type.code + (has(UNSIGNED) ? 1 : 0);
  }

  final int indexTypeCode() {
    return (has(LONG_INDICES) ? Type.LONG : Type.INT).code;
  }

  /** The call that sets {@code flag}, for {@code toString}; empty if it is not set. */
  final String option(int flag, String method) {
    return has(flag) ? "." + method + "()" : "";
  }

  abstract long makeNative(long device, long capacity);

  /** With a null handle, the plan borrows from the device's cache at each run. */
  abstract P wrap(Device device, Handle handle);
}

package io.upsweep;

import io.upsweep.internal.NativeDevice;
import io.upsweep.internal.NativeMemory;
import io.upsweep.internal.NativePlans;
import io.upsweep.internal.NativeProcess;
import io.upsweep.internal.NativeStreaming;
import io.upsweep.internal.Natives;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Where work runs: one stream of a GPU, or the CPU's cores. It owns the arrays, plans, matrices and
 * forks that it makes.
 *
 * <p>Calls take effect in the order made, from any thread. On a GPU they return before the work is
 * done, and reading a result waits. Anything may be closed while other threads use it: their calls
 * finish or throw {@link IllegalStateException}. What is dropped unclosed is freed after a garbage
 * collection, and {@code -Dupsweep.traceLeaks=true} logs where it was made.
 */
public final class Device implements Primitives, Matrices, AutoCloseable, Owned {
  final Queue queue;

  /** What Upsweep's other jars keep for as long as this device is reachable, by class. */
  final Map<Class<?>, Object> companions = new ConcurrentHashMap<>();

  private final long address;
  private final Device parent;
  private final boolean gpu;
  private final String name;
  private final Call call;

  private Device(long address, Device parent, boolean keepsLatestPlan) {
    this.address = address;
    this.parent = parent;
    this.gpu = NativeDevice.isGpu(address);
    this.name = parent == null ? NativeDevice.name(address) : parent.name;
    this.queue = new Queue(this, address, parent == null ? null : parent.queue, keepsLatestPlan);
    this.call = new Call(this, queue);
    queue.register(this);
  }

  /**
   * Opens the first usable GPU, else the CPU, as far as {@code -Dupsweep.device} or {@code
   * UPSWEEP_DEVICE} allows.
   *
   * @throws DeviceUnavailableException if the setting is {@code cuda} and no GPU is usable, or the
   *     native library cannot load
   */
  public static Device best() {
    Natives.require();
    Device device = new Device(NativeDevice.best(), null, false);
    Log.chose(device);
    return device;
  }

  /** Opens the CPU, whatever the device setting. */
  public static Device cpu() {
    Natives.require();
    return new Device(NativeDevice.cpu(), null, false);
  }

  /** Opens GPU 0. */
  public static Device cuda() {
    return cuda(0);
  }

  /**
   * Opens a GPU, whatever the device setting.
   *
   * @throws DeviceUnavailableException saying why it cannot be used
   */
  public static Device cuda(int ordinal) {
    Checks.notNegative("ordinal", ordinal);
    Natives.require();
    return new Device(NativeDevice.cuda(ordinal), null, false);
  }

  /**
   * Opens a GPU on another library's {@code cudaStream_t}, which must stay until the device is
   * closed, so that the calls of both run in the order made. 0 is the default stream.
   *
   * @throws DeviceUnavailableException if no GPU is usable
   */
  public static Device onStream(long stream) {
    Natives.require();
    return new Device(NativeMemory.onStream(stream), null, false);
  }

  /** Caps the CPU threads of each call in this process, overriding {@code UPSWEEP_THREADS}. */
  public static void setMaxThreads(int threads) {
    Natives.require();
    NativeProcess.setMaxThreads(threads);
  }

  /**
   * Opens another stream, whose calls run beside this device's. It may read, but not write, the
   * arrays and matrices of this device, and is closed with it.
   */
  public Device fork() {
    return fork(false);
  }

  /** Opens a scope, which frees what the calling thread makes on this device until it is closed. */
  public Scope scope() {
    synchronized (queue.ledger) {
      checkOpen();
      return queue.ledger.begin();
    }
  }

  /**
   * Runs {@code calls}, whose calls on this device take effect as usual and are also recorded.
   * Other threads' calls on this device wait meanwhile.
   *
   * @throws IllegalStateException from a call that cannot be replayed: one that copies to or from
   *     the host, waits, or runs on another device
   */
  public Recording record(Runnable calls) {
    return Recording.of(this, calls);
  }

  /** Returns whether this is a GPU. */
  public boolean isGpu() {
    return gpu;
  }

  /** Returns, for example, "NVIDIA H100 80GB HBM3" or "CPU, 16 threads". */
  public String name() {
    return name;
  }

  /**
   * Returns the {@code cudaStream_t} that this device's calls go to; 0 on the CPU. The garbage
   * collector no longer frees the device.
   */
  public long stream() {
    queue.keep(this);
    try (Call open = call()) {
      return NativeMemory.stream(open.device());
    }
  }

  /** Returns the counters without waiting for any call; after closing, their last values. */
  public Counters counters() {
    return queue.counters();
  }

  /** Returns what the whole process holds, and may hold, on this GPU or on the CPU. */
  public MemoryUse memoryUse() {
    try (Call open = call()) {
      long[] bytes = NativeStreaming.memoryUse(open.device());
      return new MemoryUse(bytes[0], bytes[1], bytes[2]);
    }
  }

  /**
   * Limits what the whole process, one-liners included, holds on this GPU or on the CPU. Beyond
   * that, allocations throw {@link OutOfMemoryException} and host data is streamed in pieces.
   */
  public void setMemoryBudget(long bytes) {
    try (Call open = call()) {
      NativeStreaming.setMemoryBudget(open.device(), Checks.notNegative("bytes", bytes));
    }
  }

  /** Returns to the default: on a GPU {@code UPSWEEP_GPU_MEMORY} if set, else what is free. */
  public void resetMemoryBudget() {
    try (Call open = call()) {
      NativeStreaming.setMemoryBudget(open.device(), -1);
    }
  }

  /** Returns the calls for host data of any size, which can report progress and be cancelled. */
  public Streaming streaming() {
    return new Streaming(List.of(this));
  }

  /** Waits for earlier calls, and throws what went wrong in them. */
  public void synchronize() {
    try (Call open = call()) {
      NativeDevice.synchronize(open.device());
    }
  }

  /** Returns a new array of zeros. */
  public DeviceArray zeros(Type type, long length) {
    Checks.notNull("type", type);
    Checks.notNegative("length", length);
    return DeviceArray.of(
        type, make(open -> new View(open, NativeDevice.zeros(address, type.code, length), length)));
  }

  /** Returns a new array of zeros. */
  public ByteArray bytes(long length) {
    return (ByteArray) zeros(Type.BYTE, length);
  }

  /** Returns a new array of zeros. */
  public ShortArray shorts(long length) {
    return (ShortArray) zeros(Type.SHORT, length);
  }

  /** Returns a new array of zeros. */
  public IntArray ints(long length) {
    return (IntArray) zeros(Type.INT, length);
  }

  /** Returns a new array of zeros. */
  public LongArray longs(long length) {
    return (LongArray) zeros(Type.LONG, length);
  }

  /** Returns a new array of zeros. */
  public FloatArray floats(long length) {
    return (FloatArray) zeros(Type.FLOAT, length);
  }

  /** Returns a new array of zeros. */
  public DoubleArray doubles(long length) {
    return (DoubleArray) zeros(Type.DOUBLE, length);
  }

  /** Returns a copy on this device; {@code source} may be reused at once. */
  public ByteArray copyOf(byte[] source) {
    return new ByteArray(upload(Type.BYTE, source));
  }

  /** Returns a copy on this device; {@code source} may be reused at once. */
  public ShortArray copyOf(short[] source) {
    return new ShortArray(upload(Type.SHORT, source));
  }

  /** Returns a copy on this device; {@code source} may be reused at once. */
  public IntArray copyOf(int[] source) {
    return new IntArray(upload(Type.INT, source));
  }

  /** Returns a copy on this device; {@code source} may be reused at once. */
  public LongArray copyOf(long[] source) {
    return new LongArray(upload(Type.LONG, source));
  }

  /** Returns a copy on this device; {@code source} may be reused at once. */
  public FloatArray copyOf(float[] source) {
    return new FloatArray(upload(Type.FLOAT, source));
  }

  /** Returns a copy on this device; {@code source} may be reused at once. */
  public DoubleArray copyOf(double[] source) {
    return new DoubleArray(upload(Type.DOUBLE, source));
  }

  /** Returns a copy on this device; {@code source} may be reused at once. */
  public DeviceArray copyOf(HostArray source) {
    Checks.notNull("source", source);
    long[] made = {0};
    return make(
        open -> {
          source.read("source", host -> made[0] = NativeMemory.copyOf(address, host));
          return DeviceArray.of(source.type(), new View(open, made[0], source.length()));
        });
  }

  /** Returns zeros in host memory that this GPU need not stage; on the CPU, in ordinary memory. */
  public PinnedArray pinned(Type type, long length) {
    Checks.notNull("type", type);
    Checks.notNegative("length", length);
    Reclaimer.collectIfHostIsFull();
    return make(
        open -> PinnedArray.of(NativeMemory.pin(address, type.code, length), this, type, length));
  }

  /**
   * Returns an array over memory that another library allocated, and must keep until this device's
   * calls on it are done. Closing the array frees nothing. A GPU checks that it can reach it all.
   */
  public DeviceArray wrap(long start, long length, Type type) {
    Checks.notNull("type", type);
    Checks.notNegative("length", length);
    try (Call open = call()) {
      return DeviceArray.of(
          type, new View(open, NativeMemory.wrap(address, start, length, type.code), length));
    }
  }

  /** Makes a plan, with scratch for runs of up to {@code capacity} elements. */
  public <P extends Plan> P plan(Configuration<P> configuration, long capacity) {
    Checks.notNull("configuration", configuration);
    Checks.notNegative("capacity", capacity);
    return configuration.wrap(
        this, make(open -> open.adopt(configuration.makeNative(address, capacity))));
  }

  @Override
  public <P extends Plan> P cached(Configuration<P> configuration) {
    return Checks.notNull("configuration", configuration).wrap(this, null);
  }

  @Override
  public void randomMd5(int seed, IntArray output) {
    try (Call open = call()) {
      NativePlans.randomMd5(address, seed, open.span("output", output));
    }
  }

  /** Frees the cached plans and the scratch that matrices share; later calls make them again. */
  public void trim() {
    try (Call open = call()) {
      open.plans.clear();
      NativeDevice.trim(address);
    }
  }

  /** Returns whether this device has been closed. */
  public boolean isClosed() {
    boolean closed = queue.isClosed();
    Reference.reachabilityFence(this);
    return closed;
  }

  /** Frees all that this device made, after any call in progress. Closing again does nothing. */
  @Override
  public void close() {
    queue.close();
    Reference.reachabilityFence(this);
  }

  @Override
  public String toString() {
    return name;
  }

  Device fork(boolean keepsLatestPlan) {
    synchronized (queue.ledger) {
      checkOpen();
      return new Device(NativeDevice.fork(address), this, keepsLatestPlan);
    }
  }

  /** Has {@code writer} fill an array of one element, waits, and returns the element. */
  Number await(Type type, Consumer<DeviceArray> writer) {
    Recording.refuse("a call that returns its result");
    try (DeviceArray result = zeros(type, 1)) {
      writer.accept(result);
      return result.boxed(0);
    }
  }

  long awaitLong(Consumer<LongArray> writer) {
    return await(Type.LONG, result -> writer.accept((LongArray) result)).longValue();
  }

  long cachedBytes() {
    try (Call open = call()) {
      return open.plans.bytes();
    }
  }

  boolean isForkOf(Device ancestor) {
    return parent != null && (parent == ancestor || parent.isForkOf(ancestor));
  }

  Call call() {
    call.open();
    if (isClosed()) {
      call.close();
      throw Checks.closed("device");
    }
    return call;
  }

  /** Runs a call that allocates, and again if it needs the room of what has been dropped. */
  <T> T make(Function<Call, T> maker) {
    if (!gpu) {
      Reclaimer.collectIfHostIsFull();
    }
    return Reclaimer.withRoom(
        () -> {
          try (Call open = call()) {
            return maker.apply(open);
          }
        });
  }

  private void checkOpen() {
    if (isClosed()) {
      throw Checks.closed("device");
    }
  }

  private View upload(Type type, Object source) {
    int length = Array.getLength(Checks.notNull("source", source));
    return make(open -> new View(open, NativeDevice.copyOf(address, type.code, source), length));
  }
}

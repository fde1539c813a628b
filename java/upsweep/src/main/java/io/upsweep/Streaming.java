package io.upsweep;

import io.upsweep.internal.NativeStreaming;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import java.util.function.DoublePredicate;

/**
 * Sends host data of any size through a device, or a group, in pieces that fit the memory budget.
 * {@link Device#streaming} and {@link DeviceGroup#streaming} make one; it is immutable.
 *
 * <p>Calls block, and run beside the devices' other calls. Interrupting the thread cancels one, as
 * {@link #cancelWhen} does: the pieces under way finish, and {@link CancellationException} is
 * thrown. A cancelled sort leaves the same keys, or pairs, in another order; a cancelled scan
 * leaves a stretch from its start done, and the rest as it was.
 */
public final class Streaming {
  private final List<Device> devices;
  private final long pieceBytes;
  private final DoubleConsumer listener;
  private final BooleanSupplier cancelled;

  Streaming(List<Device> devices) {
    this(devices, 0, fraction -> {}, () -> false);
  }

  private Streaming(
      List<Device> devices, long pieceBytes, DoubleConsumer listener, BooleanSupplier cancelled) {
    this.devices = devices;
    this.pieceBytes = pieceBytes;
    this.listener = listener;
    this.cancelled = cancelled;
  }

  /**
   * Tells {@code listener} the fraction done, on the calling thread: 0 first, then after each piece
   * and at least every 0.1 s, and 1 last. What it throws cancels the call, and reaches the caller.
   */
  public Streaming onProgress(DoubleConsumer listener) {
    return new Streaming(devices, pieceBytes, Checks.notNull("listener", listener), cancelled);
  }

  /** Cancels a call once {@code cancelled} is true. It is asked whenever progress is reported. */
  public Streaming cancelWhen(BooleanSupplier cancelled) {
    return new Streaming(devices, pieceBytes, listener, Checks.notNull("cancelled", cancelled));
  }

  /** Puts at most this many bytes of an array in one piece. With 0 the library chooses. */
  public Streaming pieceBytes(long bytes) {
    return new Streaming(devices, Checks.notNegative("bytes", bytes), listener, cancelled);
  }

  /** Sorts in place, ascending. */
  public void sort(HostArray keys) {
    sort(Sort.of(typeOf("keys", keys)), keys);
  }

  /** Sorts keys with their values in place, stably. That takes host memory for a second copy. */
  public void sort(HostArray keys, HostArray values) {
    sort(Sort.of(typeOf("keys", keys), typeOf("values", values)), keys, values);
  }

  /** As {@link #sort(HostArray)}, with any options. */
  public void sort(Sort sort, HostArray keys) {
    Checks.notNull("keys", keys);
    run(
        sort,
        (job, plan) ->
            keys.write(
                "keys", k -> NativeStreaming.sort(job.addresses, pieceBytes, job, plan, k, null)));
  }

  /** As {@link #sort(HostArray, HostArray)}, with any options. */
  public void sort(Sort sort, HostArray keys, HostArray values) {
    checkApart("values", values, "keys", keys);
    run(
        sort,
        (job, plan) ->
            keys.write(
                "keys",
                k ->
                    values.write(
                        "values",
                        v -> NativeStreaming.sort(job.addresses, pieceBytes, job, plan, k, v))));
  }

  /** Scans in place, counting each element in its own result. */
  public void inclusiveScan(HostArray data, Op op) {
    scan(Scan.of(typeOf("data", data), op), data);
  }

  /** Scans in place, leaving each element out of its own result. */
  public void exclusiveScan(HostArray data, Op op) {
    scan(Scan.of(typeOf("data", data), op).exclusive(), data);
  }

  /** Scans in place, with any options. */
  public void scan(Scan scan, HostArray data) {
    Checks.notNull("data", data);
    run(
        scan,
        (job, plan) ->
            data.write("data", d -> NativeStreaming.scan(job.addresses, pieceBytes, job, plan, d)));
  }

  /** Returns the reduction in the wrapper class of the element type. */
  public Number reduce(HostArray input, Op op) {
    return reduce(Reduce.of(typeOf("input", input), op), input);
  }

  /** As {@link #reduce(HostArray, Op)}, with any options. */
  public Number reduce(Reduce reduce, HostArray input) {
    OneElement result = new OneElement(typeOf("input", input));
    run(
        reduce,
        (job, plan) ->
            input.read(
                "input",
                i ->
                    NativeStreaming.reduce(
                        job.addresses, pieceBytes, job, plan, i, result.place())));
    return result.get();
  }

  /**
   * Copies the elements whose byte or int flag is not zero to the start of {@code output}, which
   * may be {@code input}, and returns their number.
   *
   * @throws BadIndexException if {@code output} is too short; it then has only some of them
   */
  public long compact(HostArray input, HostArray flags, HostArray output) {
    return compact(Compact.of(typeOf("input", input)), input, flags, output);
  }

  /** As {@link #compact(HostArray, HostArray, HostArray)}, with any options. */
  public long compact(Compact compact, HostArray input, HostArray flags, HostArray output) {
    checkApart("output", output, "flags", flags);
    boolean inPlace = Checks.notNull("input", input).place.start() == output.place.start();
    if (!inPlace || Checks.notNull("configuration", compact).has(Configuration.REVERSED)) {
      checkApart("output", output, "input", input);
    }
    long[] kept = new long[1];
    run(
        compact,
        (job, plan) ->
            input.read(
                "input",
                i ->
                    flags.read(
                        "flags",
                        f ->
                            output.write(
                                "output",
                                o ->
                                    kept[0] =
                                        NativeStreaming.compact(
                                            job.addresses, pieceBytes, job, plan, i, f, o)))));
    return kept[0];
  }

  /** Works on forks, so that the devices stay free, for the listener too. */
  private void run(Configuration<?> configuration, BiConsumer<Job, Long> work) {
    List<Device> forks = new ArrayList<>();
    try {
      devices.forEach(device -> forks.add(device.fork()));
      try (Calls calls = new Calls(forks)) {
        new Job(calls.addresses()).run(work, calls.carrying(configuration));
      }
    } finally {
      forks.forEach(Device::close);
    }
  }

  private static Type typeOf(String name, HostArray array) {
    return Checks.notNull(name, array).type();
  }

  private static void checkApart(String name, HostArray array, String otherName, HostArray other) {
    if (Checks.notNull(name, array).overlaps(Checks.notNull(otherName, other))) {
      throw new IllegalArgumentException(name + ": overlaps " + otherName);
    }
  }

  /** Holds back what the listener throws: the pieces under way still have to reach the heap. */
  private final class Job implements DoublePredicate {
    final long[] addresses;
    private Throwable thrown;

    Job(long[] addresses) {
      this.addresses = addresses;
    }

    @Override
    public boolean test(double fraction) {
      try {
        listener.accept(fraction);
        return !cancelled.getAsBoolean() && !Thread.currentThread().isInterrupted();
      } catch (Throwable failure) {
        thrown = failure;
        return false;
      }
    }

    void run(BiConsumer<Job, Long> work, long plan) {
      try {
        work.accept(this, plan);
      } catch (CancellationException stopped) {
        if (thrown == null) {
          throw stopped;
        }
      }
      if (thrown instanceof Error error) {
        throw error;
      } else if (thrown != null) {
        throw thrown instanceof RuntimeException unchecked
            ? unchecked
            : new CompletionException(thrown);
      }
    }
  }
}

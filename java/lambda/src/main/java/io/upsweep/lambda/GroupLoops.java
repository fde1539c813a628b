package io.upsweep.lambda;

import io.upsweep.DeviceGroup;
import io.upsweep.PartitionedArray;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Loops whose indices are shared among a group's members, which run side by side. The rules are
 * those of {@link Parallel}. {@code forEach} suits heap arrays, and {@code forEachShare} the
 * group's.
 */
@SuppressWarnings("overloads") // The int forms are the more specific; see Lambda.
public final class GroupLoops {
  /** These threads mostly wait for a device, so they stay out of the common pool. */
  private static final Executor MEMBERS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "upsweep-group-member");
            thread.setDaemon(true);
            return thread;
          });

  private final DeviceGroup group;
  private final Loops shared = new Loops(this::split);

  GroupLoops(DeviceGroup group) {
    this.group = group;
  }

  /** Runs {@code body} for each index from 0 up to, but without, {@code count}. */
  public void forEach(int count, Lambda.IntBody body) {
    shared.forEach(count, body);
  }

  /** Runs {@code body} for each index from {@code from} up to, but without, {@code to}. */
  public void forEach(int from, int to, Lambda.IntBody body) {
    shared.forEach(from, to, body);
  }

  /** Runs {@code body} for each index from 0 up to, but without, {@code count}. */
  public void forEach(long count, Lambda.LongBody body) {
    shared.forEach(count, body);
  }

  /** Runs {@code body} for each index from {@code from} up to, but without, {@code to}. */
  public void forEach(long from, long to, Lambda.LongBody body) {
    shared.forEach(from, to, body);
  }

  /** Runs {@code body} for each cell of a grid. Cells count in the order of the rows. */
  public void forEach(int rows, int columns, Lambda.GridBody body) {
    shared.forEach(rows, columns, body);
  }

  /**
   * Runs, on each member, the body that {@code bodyOfMember} returns for it, for each index of that
   * member's share of {@code array}. Indices count from the start of the share.
   */
  public void forEachShare(PartitionedArray array, IntFunction<Lambda.LongBody> bodyOfMember) {
    if (array.share(0).device() != group.members().get(0)) {
      throw new IllegalArgumentException("array: belongs to another group");
    }
    List<Lambda.LongBody> bodies = members().mapToObj(bodyOfMember).toList();
    onEach(
        member ->
            Parallel.on(group.members().get(member))
                .forEach(array.share(member).length(), bodies.get(member)));
  }

  private long split(Job job) {
    long[] starts = group.split(job.count());
    onEach(
        member ->
            new Router(group.members().get(member))
                .applyAsLong(
                    job.part(job.from() + starts[member], job.from() + starts[member + 1])));
    return 0;
  }

  private IntStream members() {
    return IntStream.range(0, group.members().size());
  }

  /**
   * Waits for all, and throws what the first member to have failed did: it has the lowest index.
   */
  private void onEach(IntConsumer work) {
    Router.refuseWhileRecording(); // The other members' threads would not know.
    List<CompletableFuture<Void>> others =
        members()
            .skip(1)
            .mapToObj(member -> CompletableFuture.runAsync(() -> work.accept(member), MEMBERS))
            .toList();
    try {
      work.accept(0);
    } finally {
      others.forEach(other -> other.exceptionally(failure -> null).join());
    }
    try {
      others.forEach(CompletableFuture::join);
    } catch (CompletionException wrapped) {
      if (wrapped.getCause() instanceof Error error) {
        throw error;
      }
      throw wrapped.getCause() instanceof RuntimeException unchecked ? unchecked : wrapped;
    }
  }
}

package io.upsweep.bench;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An operation that overwrites a heap array, as ours and as its peers by name.
 *
 * @param <A> the array type
 */
record InPlace<A>(Element<A> type, Consumer<A> ours, Map<String, Consumer<A>> peers) {
  Contest on(A input) {
    return on(input, type.allocateLike(input), type.allocateLike(input));
  }

  /** Every run starts from a fresh copy of {@code input}, and all results must be equal. */
  Contest on(A input, A ourArray, A theirArray) {
    List<Contender> theirs =
        peers.entrySet().stream()
            .map(peer -> contender(peer.getKey(), peer.getValue(), input, theirArray))
            .toList();
    return new Contest(
        contender("Upsweep", ours, input, ourArray),
        theirs,
        () -> type.areEqual(ourArray, theirArray));
  }

  private Contender contender(String name, Consumer<A> operation, A input, A array) {
    return new Contender(name, () -> type.copy(input, array), () -> operation.accept(array));
  }
}

package io.upsweep.bench;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A case that is set up and ready to be timed.
 *
 * @param peers of which the fastest counts; empty where the peer is measured in C++
 * @param check whether the results are right, asked after ours and any one peer have run
 * @param note shown beside the figures
 */
record Contest(Contender ours, List<Contender> peers, BooleanSupplier check, String note) {
  Contest(Contender ours, List<Contender> peers, BooleanSupplier check) {
    this(ours, peers, check, "");
  }

  /** Ours, and then the peers. */
  List<Contender> contenders() {
    return Stream.concat(Stream.of(ours), peers.stream()).toList();
  }

  /** Runs the {@link #contenders} once, and returns their microseconds. A wrong result throws. */
  double[] verify() {
    double[] micros = new double[1 + peers.size()];
    micros[0] = ours.play();
    if (peers.isEmpty()) {
      require("wrong result");
    }
    for (int i = 0; i < peers.size(); i++) {
      micros[1 + i] = peers.get(i).play();
      require("wrong result beside " + peers.get(i).name());
    }
    return micros;
  }

  private void require(String complaint) {
    if (!check.getAsBoolean()) {
      throw new IllegalStateException(complaint);
    }
  }
}

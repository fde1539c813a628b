package io.upsweep.bench;

import java.util.List;
import java.util.function.BooleanSupplier;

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

  /** Runs every contender once, and throws if a result is wrong. */
  void verify() {
    ours.play();
    if (peers.isEmpty()) {
      require("wrong result");
    }
    for (Contender peer : peers) {
      peer.play();
      require("wrong result beside " + peer.name());
    }
  }

  private void require(String complaint) {
    if (!check.getAsBoolean()) {
      throw new IllegalStateException(complaint);
    }
  }
}

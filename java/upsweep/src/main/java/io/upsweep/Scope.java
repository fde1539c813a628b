package io.upsweep;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Frees the arrays, plans, matrices and forks that one thread makes on one device between {@link
 * Device#scope} and {@link #close}. Scopes nest.
 */
public final class Scope implements AutoCloseable, Owned {
  private final Ledger ledger;
  final Scope outer;
  final Thread thread;

  /** Guarded by the ledger. */
  final Set<Owned> members = new LinkedHashSet<>();

  Scope(Ledger ledger, Scope outer, Thread thread) {
    this.ledger = ledger;
    this.outer = outer;
    this.thread = thread;
  }

  /** Closes what was made inside, inner scopes included. Closing again does nothing. */
  @Override
  public void close() {
    List<Owned> made = ledger.end(this);
    for (int i = made.size() - 1; i >= 0; i--) {
      made.get(i).close();
    }
    ledger.remove(this);
  }
}

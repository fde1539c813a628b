package io.upsweep;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one device has made and not yet closed, by scope. Its monitor is never held while waiting
 * for a call, so scopes and forks open at once on a busy device.
 */
final class Ledger {
  /** Holds what is made outside every scope. */
  private final Scope outermost = new Scope(this, null, null);

  private final Map<Thread, Scope> innermost = new HashMap<>();
  private final Map<Owned, Scope> owners = new IdentityHashMap<>();

  /** Enters something in the calling thread's innermost scope, and returns whether one is open. */
  synchronized boolean add(Owned made) {
    Scope scope = current();
    scope.members.add(made);
    owners.put(made, scope);
    return scope != outermost;
  }

  /** Moves something out of its scope, unless it has been closed. */
  synchronized void keep(Owned made) {
    if (owners.containsKey(made)) {
      owners.put(made, outermost).members.remove(made);
      outermost.members.add(made);
    }
  }

  synchronized void remove(Owned closed) {
    Scope scope = owners.remove(closed);
    if (scope != null) {
      scope.members.remove(closed);
    }
  }

  synchronized Scope begin() {
    Scope scope = new Scope(this, current(), Thread.currentThread());
    add(scope);
    innermost.put(scope.thread, scope);
    return scope;
  }

  /** Lets nothing more into the scope or those inside it, and returns what is in it. */
  synchronized List<Owned> end(Scope scope) {
    for (Scope open = innermost.get(scope.thread); open != null; open = open.outer) {
      if (open != scope) {
        continue;
      }
      if (scope.outer == outermost) {
        innermost.remove(scope.thread);
      } else {
        innermost.put(scope.thread, scope.outer);
      }
    }
    return new ArrayList<>(scope.members);
  }

  void closeAll() {
    outermost.close();
  }

  private Scope current() {
    return innermost.getOrDefault(Thread.currentThread(), outermost);
  }
}

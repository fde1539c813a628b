package io.upsweep;

/** What keeps the memory of a {@link HostArray} from being freed under native code. */
interface Keeper {
  /** For heap arrays, and for addresses, which the caller answers for. */
  Keeper NONE =
      new Keeper() {
        @Override
        public void during(String name, Runnable use) {
          use.run();
        }
      };

  /**
   * Runs {@code use} with the memory alive, or throws, naming the argument, if it is gone. A
   * virtual thread may keep its carrier meanwhile, so {@code use} must wait for no Java lock.
   */
  void during(String name, Runnable use);
}

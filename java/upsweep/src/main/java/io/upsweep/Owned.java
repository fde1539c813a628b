package io.upsweep;

/** Something that a device made, and that is closed with it or with a scope. */
interface Owned {
  /** Any thread may call this, any number of times; each call returns with the work done. */
  void close();
}

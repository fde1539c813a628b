package io.upsweep.lambda;

/** One thread's stretch of a job, on the JVM. Values of every type travel as their bits. */
interface Serial {
  void forEach(Job job, long first, int count);

  /** Returns the total of at least one term. */
  long fold(Job job, long first, int count);

  /** {@code carry} is the total of all that comes before, or null if nothing does. */
  void scan(Job job, long first, int count, Long carry);

  long combine(Closure operator, long left, long right);
}

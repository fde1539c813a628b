package io.upsweep;

/**
 * What this process holds on one GPU, or on all its CPU devices together, in bytes.
 *
 * @param budget the most that arrays, plans and matrices may hold: what they hold now and what is
 *     free, but no more than was set
 * @param live what they hold now
 * @param peak the most that they held since the budget was last set
 */
public record MemoryUse(long budget, long live, long peak) {}

/**
 * Scan, sort, sparse matrix-vector multiply and their relatives, on an NVIDIA GPU or all CPU cores.
 *
 * <p>{@link io.upsweep.Upsweep} works on heap arrays in one line. {@link io.upsweep.Device} keeps
 * data on a device between calls. Every class may be used from any thread.
 */
package io.upsweep;

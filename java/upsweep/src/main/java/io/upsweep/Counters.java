package io.upsweep;

/**
 * What one device has done so far. Each fork counts by itself.
 *
 * @param bytesLive the memory that its arrays, matrices and plans hold now
 * @param allocations how often it has asked for memory
 * @param bytesUploaded bytes copied from the heap
 * @param bytesDownloaded bytes copied to the heap
 * @param launches GPU kernels, or calls to CUB, started; always 0 on the CPU
 */
public record Counters(
    long bytesLive, long allocations, long bytesUploaded, long bytesDownloaded, long launches) {}

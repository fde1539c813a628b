package io.upsweep.internal;

/**
 * Elements in host memory, as native methods take them. C++ reads the fields by name.
 *
 * @param array the heap array that holds them, or null
 * @param start the first element's offset in bytes within {@code array}, or else its address
 * @param length the number of elements
 * @param type the code of their type
 */
public record NativeHost(Object array, long start, long length, int type) {}

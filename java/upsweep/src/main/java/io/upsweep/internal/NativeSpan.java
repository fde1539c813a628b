package io.upsweep.internal;

/**
 * Elements of a native array, as native methods take them. C++ reads the fields by name.
 *
 * @param array the array's handle
 * @param from the first index
 * @param to the index after the last
 */
public record NativeSpan(long array, long from, long to) {}

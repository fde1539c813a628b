package jcuda.runtime;

import jcuda.NativePointerObject;

/** A stream. Null, or a new object, is the default stream. */
public class cudaStream_t extends NativePointerObject {}

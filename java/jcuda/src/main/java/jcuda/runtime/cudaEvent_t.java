package jcuda.runtime;

import jcuda.NativePointerObject;

/** A point in a stream, to wait for or to time. */
public class cudaEvent_t extends NativePointerObject {}

package jcuda.driver;

import jcuda.NativePointerObject;

/** A context. A new object stands for none. */
public class CUcontext extends NativePointerObject {}

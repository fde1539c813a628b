package jcuda.driver;

import jcuda.NativePointerObject;

/** A point in a stream. */
public class CUevent extends NativePointerObject {}

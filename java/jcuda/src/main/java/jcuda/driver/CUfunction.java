package jcuda.driver;

import jcuda.NativePointerObject;

/** A kernel of a module. */
public class CUfunction extends NativePointerObject {}

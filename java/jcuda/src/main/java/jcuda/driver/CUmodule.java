package jcuda.driver;

import jcuda.NativePointerObject;

/** Code that is loaded into a context. */
public class CUmodule extends NativePointerObject {}

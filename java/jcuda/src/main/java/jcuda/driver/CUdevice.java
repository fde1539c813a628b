package jcuda.driver;

import jcuda.NativePointerObject;

/** A GPU. A new object stands for GPU 0. */
public class CUdevice extends NativePointerObject {}

package jcuda.nvrtc;

import jcuda.NativePointerObject;

/** Source to compile, and what its latest compilation gave. */
public class nvrtcProgram extends NativePointerObject {
  /** Null before {@code nvrtcCreateProgram} and after {@code nvrtcDestroyProgram}. */
  Compilation compilation;
}

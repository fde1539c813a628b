package io.upsweep.agent.engine;

import io.upsweep.agent.Loop;
import java.util.OptionalLong;

/** The GPU's side of one call site. Asking whether a step is done starts it in the background. */
interface GpuLoop {
  /** Returns why the loop will never run on a GPU, once that is known; else null. */
  String refusal();

  boolean isTranslated();

  /** Needs the translation. Counts both ways together. */
  long bytesMoved(Loop loop);

  /** Returns whether the kernel is compiled and the GPU started. Needs the translation. */
  boolean isReady();

  /** Takes both steps on the calling thread. */
  void getReady();

  /** Returns the sum, or 0; or nothing, with nothing changed. */
  OptionalLong run(Loop loop);
}

package jcuda.runtime;

/** Runs when a stream gets to it, on a thread of CUDA's. It must make no CUDA call. */
public interface cudaStreamCallback {
  /** {@code status} is a {@link cudaError}. */
  void call(cudaStream_t stream, int status, Object userData);
}

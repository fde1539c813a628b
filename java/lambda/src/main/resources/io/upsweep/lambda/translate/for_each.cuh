// Batches start at multiples of WIDTH, where arrays are aligned.
extern "C" __global__ void __launch_bounds__(THREADS) for_each(LOOP_PARAMETERS INPUT_PARAMETERS) {
  const jlong start = from & -WIDTH;
  const jlong offset = (jlong(blockIdx.x) * THREADS + threadIdx.x) * WIDTH;
  if (offset < to - start) LOOP.run(0, start + offset);
}

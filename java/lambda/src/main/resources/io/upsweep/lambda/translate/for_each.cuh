// Batches start at multiples of WIDTH, where arrays are aligned.
extern "C" __global__ void __launch_bounds__(THREADS) for_each(LOOP_PARAMETERS INPUT_PARAMETERS) {
  const Loop loop = LOOP;
  const auto block = java::bits(Index(loop.block(blockIdx.x, gridDim.x)));
  const auto start = java::bits(from & -WIDTH);
  const auto offset = (block * THREADS + threadIdx.x) * WIDTH;
  if (offset >= java::bits(to) - start) return;

  const Index first = start + offset;
  Pack<Value> unused;
  if (first >= from && first + (WIDTH - 1) < to && loop.run_batch(0, first, unused)) return;
#pragma unroll 1
  for (int lane = 0; lane < WIDTH; ++lane) {
    const Index index = first + lane;
    if (index >= from && index < to) loop.run_one(0, index, Bits(index) - Bits(from));
  }
}

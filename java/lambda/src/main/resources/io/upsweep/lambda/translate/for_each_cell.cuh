// The loop's range is the columns. There may be more blocks down than fit into y, so z counts too.
extern "C" __global__ void __launch_bounds__(THREADS)
    for_each_cell(LOOP_PARAMETERS, unsigned top, unsigned bottom INPUT_PARAMETERS) {
  const Loop loop = LOOP;
  const unsigned down = loop.block(blockIdx.z * gridDim.y + blockIdx.y, gridDim.z * gridDim.y);
  const unsigned first = top + (down * blockDim.y + threadIdx.y) * WIDTH;
  const unsigned column = from + loop.block(blockIdx.x, gridDim.x) * blockDim.x + threadIdx.x;
  if (first >= bottom || column >= unsigned(to)) return;

  Pack<Value> unused;
  if (first + WIDTH <= bottom && loop.run_batch(first, column, unused)) return;
#pragma unroll 1
  for (unsigned row = first; row < min(first + WIDTH, bottom); ++row) {
    loop.run_one(row, column, Bits(row) << 32 | column);
  }
}

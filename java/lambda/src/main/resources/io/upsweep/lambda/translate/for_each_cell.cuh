// The loop's range is the columns. A grid has fewer blocks in y than there may be rows.
extern "C" __global__ void __launch_bounds__(THREADS)
    for_each_cell(LOOP_PARAMETERS, unsigned rows INPUT_PARAMETERS) {
  const unsigned row = (blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y;
  const unsigned column = (blockIdx.x * blockDim.x + threadIdx.x) * WIDTH;
  if (row < rows && column < to) LOOP.run(row, column);
}

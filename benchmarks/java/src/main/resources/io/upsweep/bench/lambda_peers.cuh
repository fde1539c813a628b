// The peers of LambdaCases. Like a lambda they check every index, and report to the host's memory.
// The wide forms check a thread's indices together, and need a length that 4 divides.
using Index = unsigned long long;

struct Report {
  unsigned failed;
  float result;
};

__device__ bool fails(bool is_bad, Report* report) {
  if (is_bad) report->failed = 1;
  return is_bad;
}

__global__ void map(Report* report, int n, float a, const float* __restrict__ x, Index x_length,
                    const float* __restrict__ y, Index y_length, float* out, Index out_length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || fails(i >= x_length || i >= y_length || i >= out_length, report)) return;
  out[i] = a * x[i] + y[i];
}

__global__ void wide_map(Report* report, int n, float a, const float* __restrict__ x,
                         Index x_length, const float* __restrict__ y, Index y_length, float* out,
                         Index out_length) {
  const int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n || fails(i + 4 > min(x_length, min(y_length, out_length)), report)) return;
  const float4 p = *reinterpret_cast<const float4*>(x + i);
  const float4 q = *reinterpret_cast<const float4*>(y + i);
  *reinterpret_cast<float4*>(out + i) = {a * p.x + q.x, a * p.y + q.y, a * p.z + q.z,
                                         a * p.w + q.w};
}

// Each thread takes ROWS cells of a column, and loads for all of them before it stores.
template <int ROWS>
__global__ void stencil(Report* report, int rows, int columns, const float* __restrict__ in,
                        Index in_length, float* out, Index out_length) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
  if (x >= columns || top >= rows) return;
  bool is_bad = false;
  const auto at = [&](int row, int column) {
    const Index index = row * columns + column;
    is_bad |= index >= in_length;
    return index < in_length ? in[index] : 0;
  };
  float means[ROWS];
#pragma unroll
  for (int k = 0; k < ROWS; ++k) {
    const int y = top + k;
    means[k] = 0.2F * (at(y, x) + at(y, max(x - 1, 0)) + at(y, min(x + 1, columns - 1)) +
                       at(max(y - 1, 0), x) + at(min(y + 1, rows - 1), x));
    is_bad |= Index(y * columns + x) >= out_length;
  }
  if (fails(is_bad, report)) return;
#pragma unroll
  for (int k = 0; k < ROWS; ++k) out[(top + k) * columns + x] = means[k];
}

__device__ float sum_of_block(float sum) {
  __shared__ float of_warps[32];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = sum;
  __syncthreads();
  sum = threadIdx.x < blockDim.x / 32 ? of_warps[threadIdx.x] : 0;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  return sum;
}

// One launch, in a fixed order: the last block to finish adds the blocks' sums.
__global__ void dot(Report* report, int n, const float* __restrict__ x, Index x_length,
                    const float* __restrict__ y, Index y_length, float* sums, int* finished) {
  if (fails(n > min(x_length, y_length), report)) return;
  float sum = 0;
#pragma unroll 2
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n / 4; i += gridDim.x * blockDim.x) {
    const float4 p = reinterpret_cast<const float4*>(x)[i];
    const float4 q = reinterpret_cast<const float4*>(y)[i];
    sum += (p.x * q.x + p.y * q.y) + (p.z * q.z + p.w * q.w);
  }
  sum = sum_of_block(sum);
  bool is_last = false;
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(reinterpret_cast<unsigned*>(finished), gridDim.x - 1) == gridDim.x - 1;
  }
  if (!__syncthreads_or(is_last)) return;
  sum = 0;
  for (int block = threadIdx.x; block < gridDim.x; block += blockDim.x) sum += __ldcg(sums + block);
  sum = sum_of_block(sum);
  if (threadIdx.x == 0) report->result = sum;
}

__global__ void fill(float* x, int n, unsigned seed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned bits = (i + seed) * 2654435761U;
  bits = (bits ^ bits >> 15) * 2246822519U;
  if (i < n) x[i] = (bits >> 8) * 0x1p-24F;
}

__global__ void compare(Report* report, int n, const float* a, const float* b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  fails(i < n && a[i] != b[i], report);
}

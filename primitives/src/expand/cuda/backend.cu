// One launch whose work follows the count on the device: the blocks turn the counts into the ends
// of their runs, and then share out the output, so that long and short runs cost the same.
#include <cooperative_groups.h>

#include <cub/block/block_scan.cuh>

#include "expand/backend.hpp"
#include "search/cuda/searches.cuh"

namespace upsweep::detail {
namespace {

constexpr unsigned kThreads = 512;
constexpr unsigned kBlocksPerMultiprocessor = 2;
constexpr unsigned kItems = 4;
constexpr unsigned kTile = kThreads * kItems;
constexpr unsigned kMaxStep = 1U << 30;

using BlockScan = cub::BlockScan<std::uint64_t, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

/// A grid of one block is launched as an ordinary one, which is quicker.
__device__ void sync_grid() {
  if (gridDim.x > 1) {
    cooperative_groups::this_grid().sync();
  } else {
    __syncthreads();
  }
}

/// Turns the counts into their running sums.
__device__ void sum_counts(const ExpandJob& job, std::size_t length, std::uint64_t* block_sums) {
  __shared__ BlockScan::TempStorage storage;
  const auto add = [&](std::uint64_t a, std::uint64_t b) { return job.add(a, b); };
  const auto block_sum = [&](std::uint64_t own) {
    std::uint64_t sum = 0;
    BlockScan(storage).InclusiveScan(own, own, add, sum);
    __syncthreads();
    return sum;
  };
  const std::size_t share = round_up(ceil_div(length, gridDim.x), kTile);
  const std::size_t begin = std::min(length, blockIdx.x * share);
  const std::size_t end = std::min(length, begin + share);

  std::uint64_t start = 0;
  if (length > share) {
    std::uint64_t sum = 0;
#pragma unroll kItems
    for (std::size_t i = begin + threadIdx.x; i < end; i += kThreads) sum = add(sum, job.counts[i]);
    sum = block_sum(sum);
    if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
    sync_grid();
    start = block_sum(threadIdx.x < blockIdx.x ? __ldcg(block_sums + threadIdx.x) : 0);
  }
  for (std::size_t tile = begin; tile < end; tile += kTile) {
    const std::size_t first = tile + (threadIdx.x * kItems);
    std::uint64_t sums[kItems];
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) sums[k] = first + k < end ? job.counts[first + k] : 0;
    std::uint64_t tile_sum = 0;
    BlockScan(storage).InclusiveScan(sums, sums, add, tile_sum);
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) {
      if (first + k < end) job.counts[first + k] = add(start, sums[k]);
    }
    start = add(start, tile_sum);
    __syncthreads();
  }
  sync_grid();
}

/// The runs from one on, as far as they fit in shared memory.
struct Window {
  /// Counted from the first output that is not yet written, and at most kMaxStep.
  unsigned ends[kTile];
  std::uint64_t rank_shifts[kTile];
};

/// Writes `count` outputs from `begin` on, all of which belong to the window's runs.
__device__ void write_window(const ExpandJob& job, const Window& window, std::size_t first_owner,
                             std::size_t begin, unsigned count) {
  for (unsigned first = threadIdx.x; first < count; first += kTile) {
    unsigned found[kItems] = {};
#pragma unroll
    for (unsigned step = kTile / 2; step > 0; step /= 2) {
#pragma unroll
      for (unsigned k = 0; k < kItems; ++k) {
        if (window.ends[found[k] + step - 1] <= first + (k * kThreads)) found[k] += step;
      }
    }
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) {
      const unsigned i = first + (k * kThreads);
      if (i < count) job.write(begin + i, first_owner + found[k], window.rank_shifts[found[k]]);
    }
  }
}

/// Writes the outputs from `begin` up to `end`.
__device__ void expand_share(const ExpandJob& job, std::size_t length, std::size_t begin,
                             std::size_t end) {
  __shared__ Window window;
  const std::uint64_t* ends = job.counts;
  std::size_t owner = 0;
  // Each window starts where the last ended. A search is needed first, and to leap over empty runs.
  for (bool search = begin > 0; begin < end;) {
    if (search) owner = warp_first_failing(owner, length, [&](auto i) { return ends[i] <= begin; });
    const std::size_t step = std::min(end - begin, std::size_t{kMaxStep});
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) {
      const unsigned i = (k * kThreads) + threadIdx.x;
      const std::size_t run = std::min(owner + i, length - 1);
      window.ends[i] = std::min(step, ends[run] - begin);
      window.rank_shifts[i] = job.rank_shift(run);
    }
    __syncthreads();
    const unsigned count = window.ends[kTile - 1];
    write_window(job, window, owner, begin, count);
    __syncthreads();
    begin += count;
    search = count == 0 || count == step;
    if (!search) owner += kTile;
  }
}

__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    expand_counts(ExpandJob job, MeetingPlace* meeting, Fault bad_counts) {
  const std::size_t length = job.taken();
  sum_counts(job, length, meeting->results);
  const std::uint64_t total = length > 0 ? job.counts[length - 1] : 0;
  const bool fits = total <= job.room;
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *job.total = fits ? total : 0;
    if (!fits) bad_counts.raise();
  }
  if (!fits) return;
  const std::size_t share = round_up(ceil_div(total, gridDim.x), kThreads);
  expand_share(job, length, blockIdx.x * share, std::min(total, (blockIdx.x + 1) * share));
}

}  // namespace

void ExpandBackend::cuda(CudaQueue& queue, const ExpandJob& job) {
  // A block reads one block's sum with each of its threads.
  const unsigned most = std::min(kThreads, queue.gpu().multiprocessors * kBlocksPerMultiprocessor);
  const std::size_t blocks =
      std::clamp<std::size_t>(ceil_div(std::max(job.length, job.room), kTile), 1, most);
  launch(queue, expand_counts, {.blocks = blocks, .threads = kThreads, .cooperative = blocks > 1},
         job, queue.meeting_place(), queue.fault(job.bad_counts));
}

}  // namespace upsweep::detail

// The barrier of the whole grid.
#pragma once

#include <cuda/atomic>

#include "sort/cuda/sample/block.cuh"

namespace upsweep::detail::sample {

using GridCount = cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>;

/// Every block waits for all others, and then sees what they wrote.
///
/// A whole warp does the waiting, where in cooperative groups' barrier one thread does; see
/// `uniform`.
template <class Tile>
__device__ __noinline__ void meet() {
  constexpr std::uint32_t kAllHere = 1U << 31;
  __syncthreads();
  if (uniform(warp_id()) == 0) {
    const GridCount arrivals(*Tile::shared().work.arrivals);
    // Together the blocks toggle the top bit, and leave the others 0.
    const std::uint32_t own = blockIdx.x == 0 ? kAllHere - (gridDim.x - 1) : 1;
    const std::uint32_t before =
        uniform(lane_id() == 0 ? arrivals.fetch_add(own, cuda::memory_order_release) : 0);
    while (uniform(arrivals.load(cuda::memory_order_acquire) ^ before) < kAllHere) {
    }
  }
  __syncthreads();
}

}  // namespace upsweep::detail::sample

// A thread's place in its block, and the memory that the block shares.
#pragma once

namespace upsweep::detail {

inline constexpr unsigned kWarpSize = 32;
inline constexpr unsigned kFullWarp = 0xffffffffU;

__device__ inline unsigned lane_id() { return threadIdx.x % kWarpSize; }
__device__ inline unsigned warp_id() { return threadIdx.x / kWarpSize; }

/// The `shared_bytes` of the launch.
template <class T = uint4>
__device__ T* dynamic_shared_memory() {
  // Asynchronous copies to a less aligned place read each sector from the L2 cache twice.
  extern __shared__ __align__(128) uint4 dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

}  // namespace upsweep::detail

// Copying granules of x to a window in shared memory, while the block works on.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include "spmv/cuda/tiles/offsets.cuh"
#include "spmv/cuda/tiles/windows.hpp"

namespace upsweep::detail::tiles {

/// A warp's part of the list of a window. The warps take its granules four at a time, in turn.
class GranuleList {
 public:
  /// Starts to read the list of `panel`.
  __device__ void load(const WindowView& windows, unsigned panel) {
    const std::uint32_t* list = windows.lists + (std::size_t{panel} * windows.pitch);
#pragma unroll
    for (unsigned i = 0; i < kPerLane; ++i) {
      const unsigned at =
          first_of_step((i * kSteps) + (lane_id() / kAtOnce)) + (lane_id() % kAtOnce);
      granules_[i] = at < windows.granules ? __ldg(list + at) : kNoGranule;
    }
  }

  /// Starts to copy the granules of x, which has `columns` elements, to the window.
  template <class T>
  __device__ void copy(const T* x, unsigned columns) const {
    constexpr unsigned kVector = sizeof(uint4) / sizeof(T);
    constexpr unsigned kLength = kGranuleBytes / sizeof(T);
    const bool aligned = reinterpret_cast<std::uintptr_t>(x) % sizeof(uint4) == 0;
    const unsigned within = lane_id() % kLanesEach * kVector;
    unsigned place = threadIdx.x * sizeof(uint4);
#pragma unroll
    for (const std::uint32_t own : granules_) {
      const unsigned count = __popc(__ballot_sync(kFullWarp, own != kNoGranule));
      const auto for_each_vector = [&](const auto& body) {
#pragma unroll 1
        for (unsigned first = 0; first < count; first += kAtOnce) {
          const std::uint32_t granule =
              __shfl_sync(kFullWarp, own, first + (lane_id() / kLanesEach));
          if (granule != kNoGranule) body((granule * kLength) + within, shared_pointer<T>(place));
          place += blockDim.x * sizeof(uint4);
        }
      };
      if (aligned && __all_sync(kFullWarp, own != columns / kLength)) {
        for_each_vector([&](unsigned column, T* to) {
          __pipeline_memcpy_async(to, x + column, sizeof(uint4));
        });
      } else {
        for_each_vector([&](unsigned column, T* to) {
#pragma unroll 1
          for (unsigned i = 0; i < kVector && column + i < columns; ++i) {
            __pipeline_memcpy_async(to + i, x + column + i, sizeof(T));
          }
        });
      }
    }
  }

 private:
  static constexpr unsigned kPerLane = kWarpGranules / kWarpSize;
  static constexpr unsigned kLanesEach = kGranuleBytes / sizeof(uint4);
  static constexpr unsigned kAtOnce = kWarpSize / kLanesEach;
  static constexpr unsigned kSteps = kWarpSize / kAtOnce;

  __device__ static unsigned first_of_step(unsigned step) {
    return ((step * (blockDim.x / kWarpSize)) + warp_id()) * kAtOnce;
  }

  std::uint32_t granules_[kPerLane];
};

/// The block starts to copy the elements of the hot columns, which are whole granules.
template <class T>
__device__ void copy_hot_window(const T* hot_x, unsigned count) {
  constexpr unsigned kVector = sizeof(uint4) / sizeof(T);
#pragma unroll 1
  for (unsigned i = threadIdx.x * kVector; i < count; i += blockDim.x * kVector) {
    __pipeline_memcpy_async(shared_pointer<T>(0) + i, hot_x + i, sizeof(uint4));
  }
}

}  // namespace upsweep::detail::tiles

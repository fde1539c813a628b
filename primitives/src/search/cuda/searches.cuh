// A search that waits for memory less often than a binary one.
#pragma once

#include <cstddef>

#include "runtime/cuda/launch.cuh"

namespace upsweep::detail {

/// As `first_failing`, for a whole warp, which tests 32 places at a time.
template <class Test>
__device__ std::size_t warp_first_failing(std::size_t first, std::size_t end, Test test) {
  const unsigned lane = lane_id();
  while (first < end) {
    const std::size_t step = ceil_div(end - first, kWarpSize);
    const std::size_t place = first + (lane * step) + step - 1;
    const unsigned failures = __ballot_sync(kFullWarp, place >= end || !test(place));
    if (failures == 0) return end;
    first += (__ffs(failures) - 1) * step;
    end = std::min(end, first + step - 1);
  }
  return first;
}

}  // namespace upsweep::detail

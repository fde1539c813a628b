// A scan across a warp that starts afresh at restarts. CUB's would shuffle the restarts along with
// the values at every step; here one ballot tells each lane how far back it may reach.
#pragma once

#include <cub/warp/warp_reduce.cuh>

#include "runtime/cuda/block.cuh"
#include "scan/cuda/tiling.hpp"

namespace upsweep::detail {

/// The total of a stretch of elements, since the last restart if it has one.
template <class Operator>
struct Partial {
  typename Operator::Value value;
  unsigned restarts;

  __device__ static Partial nothing() { return {Operator::kNeutral, 0}; }

  [[nodiscard]] __device__ Partial then(Partial next) const {
    return {next.restarts != 0 ? next.value : Operator::apply(value, next.value),
            restarts | next.restarts};
  }
};

/// Joins the totals of the first `kWidth` lanes by a fixed tree. The whole warp makes every call.
template <class Operator, unsigned kWidth = kWarpSize>
class WarpScan {
 public:
  using Total = Partial<Operator>;

  __device__ explicit WarpScan(Total own)
      : value_(own.value), restarts_(__ballot_sync(kFullWarp, own.restarts != 0)) {
    const unsigned start = kWarpSize - 1 - __clz(restarts_through(lane_id()) | 1);
#pragma unroll
    for (unsigned distance = 1; distance < kWidth; distance *= 2) {
      const auto earlier = __shfl_up_sync(kFullWarp, value_, distance);
      if (lane_id() >= start + distance) value_ = Operator::apply(earlier, value_);
    }
  }

  /// The total of the lanes up to and including `lane`.
  [[nodiscard]] __device__ Total through(unsigned lane) const {
    return {__shfl_sync(kFullWarp, value_, lane), restarts_through(lane)};
  }

  [[nodiscard]] __device__ Total before(unsigned lane) const {
    const Total total = through((lane - 1) % kWarpSize);
    return lane == 0 ? Total::nothing() : total;
  }

 private:
  [[nodiscard]] __device__ unsigned restarts_through(unsigned lane) const {
    return restarts_ & ((2U << lane) - 1);
  }

  typename Operator::Value value_;
  /// A bit for each lane.
  unsigned restarts_;
};

/// Without restarts, and valid on all lanes.
template <class T, class Op>
__device__ T warp_total(T own, Op op) {
  __shared__ typename cub::WarpReduce<T>::TempStorage storage[kTileWarps];
  return __shfl_sync(kFullWarp, cub::WarpReduce<T>(storage[warp_id()]).Reduce(own, op), 0);
}

}  // namespace upsweep::detail

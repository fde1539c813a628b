// How a warp sums the rows of a tile.
#pragma once

#include "spmv/cuda/tiles/offsets.cuh"

namespace upsweep::detail::tiles {

/// Given what each lane has after its last row's end, adds what the lanes before it have of the
/// same row.
template <class T>
__device__ T sum_along_rows(T tail, unsigned ends) {
  const unsigned ending = __ballot_sync(kFullWarp, ends != 0);
  if (ending == kFullWarp) return tail;
  const unsigned reach = __clz(static_cast<int>((ending | 1) << (kWarpSize - 1 - lane_id())));
#pragma unroll
  for (unsigned distance = 1; distance < kWarpSize; distance *= 2) {
    const T earlier = __shfl_up_sync(kFullWarp, tail, distance);
    if (distance <= reach) tail += earlier;
  }
  return tail;
}

/// Leaves a tile's part of each row that ends in it in the workspace. The last lane returns what
/// comes after those. `kBatch` entries are read at once. With `kLongRows`, no lane ends two rows,
/// which saves all its writes but one.
template <unsigned kBatch, bool kLongRows, class Value, class Factor>
__device__ auto sum_rows(unsigned ends, const Value& value, const Factor& factor,
                         unsigned workspace) {
  using T = decltype(value(0));
  const unsigned rank = kLongRows
                            ? __popc(__ballot_sync(kFullWarp, ends != 0) & ((1U << lane_id()) - 1))
                            : marks_before(ends);
  const unsigned first_sum = workspace + (rank * sizeof(T));
  PerEntry after_sum;
  count_up<sizeof(T)>(ends, first_sum, after_sum);
  T head{};
  T sum{};
#pragma unroll
  for (unsigned first = 0; first < kLaneEntries; first += kBatch) {
    T values[kBatch];
    T factors[kBatch];
#pragma unroll
    for (unsigned j = 0; j < kBatch; ++j) {
      factors[j] = factor(first + j);
      values[j] = value(first + j);
    }
#pragma unroll
    for (unsigned j = 0; j < kBatch; ++j) {
      sum += values[j] * factors[j];
      if ((ends >> (first + j) & 1) == 0) continue;
      if constexpr (kLongRows) {
        head = sum;
      } else {
        shared_pointer<T>(after_sum[first + j])[-1] = sum;
      }
      sum = T{};
    }
  }
  sum = sum_along_rows(sum, ends);
  const T earlier = __shfl_up_sync(kFullWarp, sum, 1);
  if (ends != 0) {
    T& first_row = *shared_pointer<T>(first_sum);
    first_row = (kLongRows ? head : first_row) + (lane_id() > 0 ? earlier : T{});
  }
  __syncwarp();
  return sum;
}

}  // namespace upsweep::detail::tiles

// How a warp sums the rows of a tile.
#pragma once

#include "spmv/cuda/tiles/offsets.cuh"

namespace upsweep::detail::tiles {

/// Given what each lane has after its last row's end, adds what the lanes before it have of the
/// same row. `ending` has a bit for each lane that ends a row.
template <class T>
__device__ T sum_along_rows(T tail, unsigned ending) {
  // The lanes whose row began at least `distance` before them.
  unsigned far = ~(ending | 1);
#pragma unroll
  for (unsigned distance = 1; distance < kWarpSize; distance *= 2) {
    if (far == 0) break;
    const T earlier = __shfl_up_sync(kFullWarp, tail, distance);
    if ((far >> lane_id() & 1) != 0) tail += earlier;
    far &= far << distance;
  }
  return tail;
}

/// A lane's part of a tile's sums. Those of the rows that it ends after its first are whole, and in
/// the workspace.
template <class T>
struct LaneSums {
  T head{};
  T tail{};
  /// Where the sum of its first row belongs.
  unsigned head_place;
};

/// `kBatch` entries are read at once. With `kLongRows`, no lane ends two rows, which saves all
/// writes.
template <unsigned kBatch, bool kLongRows, class Value, class Factor>
__device__ auto sum_lane(unsigned ends, const Value& value, const Factor& factor,
                         unsigned workspace) {
  using T = decltype(value(0));
  const unsigned rank = kLongRows
                            ? __popc(__ballot_sync(kFullWarp, ends != 0) & ((1U << lane_id()) - 1))
                            : marks_before(ends);
  LaneSums<T> sums{.head_place = workspace + (rank * static_cast<unsigned>(sizeof(T)))};
  PerEntry after_sum;
  count_up<sizeof(T)>(ends, sums.head_place, after_sum);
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
      sums.tail += values[j] * factors[j];
      if ((ends >> (first + j) & 1) == 0) continue;
      if constexpr (kLongRows) {
        sums.head = sums.tail;
      } else {
        shared_pointer<T>(after_sum[first + j])[-1] = sums.tail;
      }
      sums.tail = T{};
    }
  }
  if (!kLongRows && ends != 0) sums.head = *shared_pointer<T>(sums.head_place);
  return sums;
}

/// Leaves a tile's part of each row that ends in it in the workspace. The last lane returns what
/// comes after those.
template <class T>
__device__ T join_lanes(const LaneSums<T>& sums, unsigned ends) {
  const T tail = sum_along_rows(sums.tail, __ballot_sync(kFullWarp, ends != 0));
  const T earlier = __shfl_up_sync(kFullWarp, tail, 1);
  if (ends != 0) *shared_pointer<T>(sums.head_place) = sums.head + (lane_id() > 0 ? earlier : T{});
  __syncwarp();
  return tail;
}

}  // namespace upsweep::detail::tiles

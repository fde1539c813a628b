// Sums and extents over a block.
#pragma once

#include <cub/warp/warp_scan.cuh>

#include "sort/cuda/sample/tile.cuh"

namespace upsweep::detail::sample {

/// Tells the compiler that all lanes have the same value. Branches on it then need none of the code
/// that parts and joins lanes.
///
/// A loop with atomics must end by such a value. If one anywhere does not, the whole kernel gets
/// that code, runs a tenth slower, and has BRA.DIV instructions to show for it.
inline __device__ unsigned uniform(unsigned value) { return __reduce_or_sync(kFullWarp, value); }

/// With one barrier.
inline __device__ bool block_any(bool holds) { return uniform(__syncthreads_or(holds)) != 0; }

/// The same value in every lane, which the compiler then cannot recognise. What was computed from
/// it is computed again, instead of being kept in more registers than a thread has.
inline __device__ unsigned afresh(unsigned value) { return __shfl_sync(kFullWarp, value, 0); }

inline __device__ int bit_width(std::uint32_t value) { return 32 - __clz(value); }
inline __device__ int bit_width(std::uint64_t value) { return 64 - __clzll(value); }

/// Adjacent elements that move with the widest loads and stores that their size allows.
template <class T, int Count>
struct alignas(std::min<std::size_t>(16, (sizeof(T) * Count) & -(sizeof(T) * Count))) Adjacent {
  T at[Count];
};

/// The thread's own when each takes `Count`.
template <int Count, class T>
__device__ Adjacent<T, Count>& own_adjacent(T* elements) {
  return reinterpret_cast<Adjacent<T, Count>*>(elements)[threadIdx.x];
}

/// The sum of `value` over the block's earlier threads. A barrier must come before the next sum.
template <class Tile>
__device__ std::uint32_t sum_before(std::uint32_t value, std::uint32_t& total) {
  using WarpScan = cub::WarpScan<std::uint32_t>;
  WarpScan::TempStorage unused;  // a whole warp scans by shuffles
  std::uint32_t through;
  WarpScan(unused).InclusiveSum(value, through);
  std::uint32_t* warp_sums = Tile::shared().warp_sums;
  if (lane_id() == kWarpSize - 1) warp_sums[warp_id()] = through;
  __syncthreads();
  const std::uint32_t other = warp_sums[lane_id() % kWarps];
  total = __reduce_add_sync(kFullWarp, lane_id() < kWarps ? other : 0);
  return __reduce_add_sync(kFullWarp, lane_id() < warp_id() ? other : 0) + through - value;
}

template <class Tile>
__device__ std::uint64_t sum_before(std::uint64_t value, std::uint64_t& total) {
  std::uint64_t before;
  WideScan(Tile::shared().wide_scan).ExclusiveSum(value, before, total);
  return before;
}

template <class Tile, class T>
__device__ T sum_before(T value) {
  T total;
  return sum_before<Tile>(value, total);
}

inline __device__ std::uint32_t warp_min(std::uint32_t value) {
  return __reduce_min_sync(kFullWarp, value);
}

// By halves, because only 32 bits reduce in one instruction.
inline __device__ std::uint64_t warp_min(std::uint64_t value) {
  const auto high = static_cast<std::uint32_t>(value >> 32);
  const std::uint32_t least_high = warp_min(high);
  const std::uint32_t low = high == least_high ? static_cast<std::uint32_t>(value) : ~0U;
  return (std::uint64_t{least_high} << 32) | warp_min(low);
}

template <class Key>
struct Extent {
  Key lowest = ~Key{0};
  Key highest = 0;

  __device__ void include(Key key) {
    lowest = min(lowest, key);
    highest = max(highest, key);
  }
};

/// Joins the extents of all threads, with one barrier.
template <class Tile, class Key>
__device__ Extent<Key> block_extent(Extent<Key> own) {
  auto* extents = Tile::shared().extents;
  const std::decay_t<decltype(*extents)> of_warp = {warp_min(own.lowest),
                                                    warp_min(static_cast<Key>(~own.highest))};
  if (lane_id() == 0) extents[warp_id()] = of_warp;
  __syncthreads();
  const auto other = extents[lane_id() % kWarps];
  return {warp_min(static_cast<Key>(other.x)), ~warp_min(static_cast<Key>(other.y))};
}

/// With one barrier.
template <class Tile>
__device__ unsigned block_max(unsigned value) {
  auto* extents = Tile::shared().extents;
  const unsigned of_warp = __reduce_max_sync(kFullWarp, value);
  if (lane_id() == 0) extents[warp_id()].x = of_warp;
  __syncthreads();
  return __reduce_max_sync(kFullWarp, static_cast<unsigned>(extents[lane_id() % kWarps].x));
}

}  // namespace upsweep::detail::sample

// Finds, checks and marks the segment offsets that fall in a tile.
#pragma once

#include <cstdint>

#include "scan/cuda/marks.cuh"
#include "scan/cuda/tile.cuh"

namespace upsweep::detail {

/// Each tile takes a share of the offsets that reaches at least to where the next tile's begins. So
/// even offsets that are out of order, and mislead the search, all get checked.
template <class Offset>
class OffsetReader {
 public:
  __device__ OffsetReader(const Integers& offsets, const Tiling& tiling)
      : offsets_(static_cast<const Offset*>(offsets.data)),
        length_(offsets.length),
        tiling_(tiling) {}

  /// Marks element `i` of the tile if an offset is `origin + i`. Called by the whole block; returns
  /// false on the threads that meet a bad offset.
  [[nodiscard]] __device__ bool mark(const Marks& marks, const TileRange& range,
                                     std::size_t origin) const {
    __shared__ Interval share;
    const unsigned warp = threadIdx.x / kWarpSize;
    const bool leads_warp = threadIdx.x % kWarpSize == 0;
    bool valid = true;
    if (warp == 0) {
      const std::size_t low = range.is_first ? 0 : bracket(origin).low;
      if (leads_warp) share.low = low;
    } else if (warp == 1) {
      const std::size_t high = range.is_last ? length_ : bracket(origin + tiling_.elements).high;
      if (leads_warp) share.high = high;
    } else if (range.is_first && threadIdx.x == kTileThreads - 1) {
      valid = at(0) == 0 && at(length_ - 1) == tiling_.length;
    }
    marks.clear();  // its barrier also publishes the share
    if (threadIdx.x == 0) prefetch_later_share(share);

    const std::size_t end = share.high;
#pragma unroll 1
    for (std::size_t first = share.low; first < end; first += kBatch * kTileThreads) {
      valid &= mark_batch(marks, first, end, origin, range.count);
    }
    return valid;
  }

 private:
  /// The offsets that a thread has in flight.
  static constexpr unsigned kBatch = sizeof(Offset) == 4 ? 6 : 3;

  struct Interval {
    std::size_t low;
    std::size_t high;
  };

  [[nodiscard]] __device__ Offset at(std::size_t index) const { return __ldg(offsets_ + index); }

  __device__ bool mark_batch(const Marks& marks, std::size_t first, std::size_t end,
                             std::size_t origin, unsigned elements) const {
    // The last offset is only ever a segment's end.
    const auto count = static_cast<unsigned>(
        min(min(end, length_ - 1) - first, std::size_t{kBatch * kTileThreads}));
    const Offset* own = offsets_ + first + threadIdx.x;
    Offset starts[kBatch] = {};
    Offset ends[kBatch] = {};
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      if (threadIdx.x + (k * kTileThreads) < count) {
        starts[k] = __ldg(own + (k * kTileThreads));
        ends[k] = __ldg(own + (k * kTileThreads) + 1);
      }
    }
    bool valid = true;
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      valid &= starts[k] <= ends[k];
      const std::uint64_t element = starts[k] - origin;
      if (starts[k] < ends[k] && element < elements) marks.set(static_cast<unsigned>(element));
    }
    return valid;
  }

  /// Bounds the number of offsets below `value`. A whole warp searches, 32 ways at each step, until
  /// reading the few that are left costs less than another step.
  [[nodiscard]] __device__ Interval bracket(std::uint64_t value) const {
    std::size_t low = 0;
    std::size_t high = length_;
    while (high - low > 2 * kTileThreads) {
      const std::size_t step = ceil_div(high - low, kWarpSize);
      const std::size_t probe = low + (((threadIdx.x % kWarpSize) + 1) * step) - 1;
      low += step * __popc(__ballot_sync(kFullWarp, probe < high && at(probe) < value));
      high = min(high, low + step - 1);
    }
    return {low, high};
  }

  /// Guesses that the tiles ahead have as many offsets each as the average tile.
  __device__ void prefetch_later_share(Interval share) const {
    const auto distance = static_cast<std::size_t>(__fdividef(length_, gridDim.x) * tiling_.lead);
    const std::size_t later = tiling_.backward ? share.low - distance : share.low + distance;
    const std::size_t count = share.high - share.low;
    if (count > 2 * tiling_.elements || later >= length_) return;
    prefetch(offsets_, later * sizeof(Offset), min(count, length_ - later) * sizeof(Offset));
  }

  const Offset* offsets_;
  std::size_t length_;
  Tiling tiling_;
};

}  // namespace upsweep::detail

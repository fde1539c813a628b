// The ways to cut a scan into segments. Each marks the elements of a tile before which the
// scan restarts. Every thread of a block makes every call.
#pragma once

#include <cstdint>

#include "scan/cuda/flags.cuh"
#include "scan/cuda/marks.cuh"
#include "scan/cuda/offsets.cuh"
#include "scan/cuda/tile.cuh"
#include "upsweep/scan.hpp"

namespace upsweep::detail {

/// A backward scan restarts at the element below each segment's lowest.
__device__ inline unsigned restart_shift(const Tiling& tiling) { return tiling.backward ? 1 : 0; }

struct OneSegment {};

/// By either `flags` or `offsets`.
struct ListedSegments {
  Flags flags{};
  SegmentOffsets offsets{};

  __device__ void mark(const Marks& marks, const Tiling& tiling, const TileRange& range) const {
    if (flags.values.data != nullptr) {
      flags.mark(marks, tiling, range.begin + restart_shift(tiling), range.count);
    } else {
      offsets.mark(marks, tiling, range.begin + restart_shift(tiling), range.count);
    }
  }
};

struct RowSegments {
  Rows rows;

  template <class T>
  [[nodiscard]] __device__ Placement place(const Tiling& tiling, const TileRange& range) const {
    const std::size_t row = range.begin / rows.length;
    const std::size_t column = range.begin - (row * rows.length);
    const std::size_t gap = rows.pitch - rows.length;
    // To this tile, all rows that reach well past it look alike, so 32 bits are enough.
    const std::size_t period = min(rows.length, std::size_t{tiling.elements} + 2);
    const std::size_t phase = column == 0 ? 0 : period - min(rows.length - column, period - 1);
    return {.index = (row * rows.pitch) + column,
            .gap = gap,
            .period = static_cast<unsigned>(period),
            .phase = static_cast<unsigned>(phase),
            .reciprocal = ~0U / static_cast<unsigned>(period),
            .keeps_packs = gap == 0 || (rows.length | gap) % kLanes<T> == 0};
  }

  /// Takes the gaps along if they are narrow, and else does nothing.
  template <class T>
  __device__ void prefetch_input(const Tiling& tiling, const void* input, unsigned bytes) const {
    if (!prefetches(tiling) || rows.pitch - rows.length > rows.length / 8) return;
    const TileRange later(tiling, blockIdx.x + tiling.lead);
    const Placement placement = place<T>(tiling, later);
    const std::size_t span = placement.of(later.count - 1) + 1 - placement.index;
    prefetch(input, placement.index * bytes, min(span, std::size_t{2} * later.count) * bytes);
  }

  __device__ void mark(const Marks& marks, const Tiling& tiling, const Placement& placement) const {
    const unsigned period = placement.period;
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < marks.word_count(); i += kTileThreads) {
      const unsigned column = ((i * kWarpSize) + placement.phase + restart_shift(tiling)) % period;
      unsigned bits = 0;
#pragma unroll 1
      for (unsigned bit = column == 0 ? 0 : period - column; bit < kWarpSize; bit += period) {
        bits |= 1U << bit;
      }
      marks.word(i) = bits;
    }
  }
};

}  // namespace upsweep::detail

// Turns flags, keys, offsets or rows into marks on the elements before which a scan restarts.
#pragma once

#include <cstdint>

#include "scan/cuda/flags.cuh"
#include "scan/cuda/marks.cuh"
#include "scan/cuda/offsets.cuh"
#include "scan/cuda/tile.cuh"
#include "upsweep/scan.hpp"

namespace upsweep::detail {

/// Exactly one of `flags`, `offsets` and `rows` is set. Every thread of a block makes every call.
struct Segments {
  Flags flags{};
  SegmentOffsets offsets{};
  Rows rows{};

  template <class T>
  [[nodiscard]] __device__ Placement place(const Tiling& tiling, const TileRange& range) const {
    if (rows.count == 0) return {.index = range.begin};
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

  /// Prefetches a later block's part of the input, with the gaps in it if they are narrow.
  template <class T>
  __device__ void prefetch_input(const Tiling& tiling, const void* input, unsigned bytes) const {
    if (rows.pitch == rows.length) return prefetch_ahead(tiling, input, bytes);
    if (!prefetches(tiling) || rows.pitch - rows.length > rows.length / 8) return;
    const TileRange later(tiling, blockIdx.x + tiling.lead);
    const Placement placement = place<T>(tiling, later);
    const std::size_t span =
        min(placement.of(later.count - 1) - placement.index, std::size_t{2} * later.count);
    prefetch(input, placement.index * bytes, span * bytes);
  }

  __device__ void mark(const Marks& marks, const Tiling& tiling, const TileRange& range,
                       const Placement& placement) const {
    // A backward scan restarts at the element below each segment's lowest.
    const unsigned shift = tiling.backward ? 1 : 0;
    if (rows.count != 0) {
      mark_rows(marks, placement.period, placement.phase + shift);
    } else if (flags.values.data != nullptr) {
      flags.mark(marks, tiling, range.begin + shift, range.count);
    } else {
      offsets.mark(marks, tiling, range.begin + shift, range.count);
    }
  }

 private:
  __device__ static void mark_rows(const Marks& marks, unsigned period, unsigned phase) {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < marks.word_count(); i += kTileThreads) {
      const unsigned column = ((i * kWarpSize) + phase) % period;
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

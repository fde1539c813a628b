// Turns flags, offsets or rows into marks on the elements before which a scan restarts.
#pragma once

#include <cstdint>

#include "runtime/cuda/fault.hpp"
#include "scan/cuda/marks.cuh"
#include "scan/cuda/tile.cuh"
#include "upsweep/scan.hpp"

namespace upsweep::detail {

/// Exactly one of `flags`, `offsets` and `rows` is set. Every thread of a block makes every call.
struct Segments {
  Integers flags{};
  Integers offsets{};
  Rows rows{};
  Fault bad_offsets{};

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
            .keeps_packs = gap == 0 || (rows.length | gap) % kLanes<T> == 0};
  }

  __device__ void mark(const Marks& marks, const Tiling& tiling, const TileRange& range,
                       const Placement& placement) const {
    // A backward scan restarts at the element below each segment's lowest.
    const unsigned shift = tiling.backward ? 1 : 0;
    if (rows.count != 0) {
      mark_rows(marks, placement.period, placement.phase + shift);
    } else if (flags.data != nullptr) {
      marks.read_flags(flags, range.begin + shift, range.count - (range.is_last ? shift : 0));
    } else {
      mark_offsets(marks, tiling, range, range.begin + shift);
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

  /// Each tile ends its share of the offsets where the next begins its own. So even offsets that
  /// are out of order, and mislead the search, all get checked.
  __device__ void mark_offsets(const Marks& marks, const Tiling& tiling, const TileRange& range,
                               std::size_t origin) const {
    __shared__ std::size_t share[2];
    const unsigned warp = threadIdx.x / kWarpSize;
    if (warp < 2) {
      std::size_t bound = warp == 0 ? 0 : offsets.length;
      if (!(warp == 0 ? range.is_first : range.is_last)) {
        bound = lower_bound(origin + (warp * tiling.elements));
      }
      if (threadIdx.x % kWarpSize == 0) share[warp] = bound;
    }
    marks.clear();

    constexpr unsigned kBatch = 4;
    const std::size_t end = share[1];
    bool valid = true;
#pragma unroll 1
    for (std::size_t first = share[0] + threadIdx.x; first < end; first += kBatch * kTileThreads) {
      std::uint64_t here[kBatch];
      std::uint64_t previous[kBatch];
#pragma unroll
      for (unsigned k = 0; k < kBatch; ++k) {
        const std::size_t i = first + (k * kTileThreads);
        if (i >= end) break;
        here[k] = offset(i);
        previous[k] = offset(i == 0 ? 0 : i - 1);
      }
#pragma unroll
      for (unsigned k = 0; k < kBatch; ++k) {
        const std::size_t i = first + (k * kTileThreads);
        if (i >= end) break;
        valid &= previous[k] <= here[k] && (i != 0 || here[k] == 0) &&
                 (i != offsets.length - 1 || here[k] == tiling.length);
        if (here[k] != previous[k] && here[k] - origin < range.count) {
          marks.set(static_cast<unsigned>(here[k] - origin));
        }
      }
    }
    if (!valid) bad_offsets.raise();
  }

  /// The number of offsets below `value`. A whole warp searches, 32 ways at each step.
  [[nodiscard]] __device__ std::size_t lower_bound(std::uint64_t value) const {
    std::size_t low = 0;
    std::size_t high = offsets.length;
    while (low < high) {
      const std::size_t step = ceil_div(high - low, kWarpSize);
      const std::size_t probe = low + (((threadIdx.x % kWarpSize) + 1) * step) - 1;
      low += step * __popc(__ballot_sync(kFullWarp, probe < high && offset(probe) < value));
      high = min(high, low + step - 1);
    }
    return low;
  }

  [[nodiscard]] __device__ std::uint64_t offset(std::size_t index) const {
    return offsets.bytes == 4 ? __ldg(static_cast<const std::uint32_t*>(offsets.data) + index)
                              : __ldg(static_cast<const std::uint64_t*>(offsets.data) + index);
  }
};

}  // namespace upsweep::detail

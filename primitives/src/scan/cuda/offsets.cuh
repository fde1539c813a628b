// Checks segment offsets, and finds those that fall in a tile.
//
// Tiles divide the elements evenly, but not the segments, since any number can be empty. So the
// work that every segment needs is divided apart from them: each block checks an equal slice of
// the offsets.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cuda/std/functional>

#include "runtime/cuda/fault.hpp"
#include "scan/cuda/marks.cuh"
#include "scan/cuda/tile.cuh"
#include "scan/cuda/warp_scan.cuh"

namespace upsweep::detail {

/// The offsets from `low` up to `high`.
struct OffsetRange {
  std::size_t low;
  std::size_t high;
};

/// Whatever the offsets hold, it reads none but them, and names no segment that does not exist.
template <class Offset>
class OffsetReader {
 public:
  __device__ OffsetReader(const Offset* offsets, std::size_t length)
      : offsets_(offsets), segments_(length - 1) {}

  [[nodiscard]] __device__ Offset at(std::size_t index) const { return __ldg(offsets_ + index); }

  /// Checks the block's slice with the threads from `first_thread` on, and calls
  /// `on_empty(segment)` for its empty segments. Returns false where it meets a bad offset.
  template <class OnEmpty>
  [[nodiscard]] __device__ bool check(const Tiling& tiling, unsigned slice, unsigned first_thread,
                                      const OnEmpty& on_empty) const {
    bool valid = true;
    if (threadIdx.x == kTileThreads - 1) {
      if (blockIdx.x == 0) valid = at(0) == 0 && at(segments_) == tiling.length;
      const OffsetRange later = slice_of(tiling, slice, blockIdx.x + tiling.lead);
      prefetch(offsets_, later.low * sizeof(Offset), (later.high - later.low) * sizeof(Offset));
    }
    for_each_segment(slice_of(tiling, slice, blockIdx.x), first_thread,
                     [&](std::size_t segment, Offset start, Offset end) {
                       valid &= start <= end;
                       if (start == end) on_empty(segment);
                     });
    return valid;
  }

  /// Bounds the number of segments that end below `value`. A whole warp searches, 32 ways at each
  /// step, until reading the few that are left costs less than another step.
  [[nodiscard]] __device__ OffsetRange bracket(std::uint64_t value) const {
    std::size_t low = 0;
    std::size_t high = segments_;
    while (high - low > kLeftToRead) {
      const std::size_t step = ceil_div(high - low, kWarpSize);
      const std::size_t probe = low + ((lane_id() + 1) * step);
      low += step * __popc(__ballot_sync(kFullWarp, probe <= high && at(probe) < value));
      high = min(high, low + step - 1);
    }
    return {low, high};
  }

  /// The segment that holds element `index`, of which there must be one. Called by a whole warp.
  [[nodiscard]] __device__ std::size_t segment_of(std::size_t index) const {
    const auto [low, high] = bracket(index + 1);
    unsigned ended = 0;
#pragma unroll
    for (unsigned step = 0; step < kLeftToRead; step += kWarpSize) {
      const unsigned i = step + lane_id();
      if (i < static_cast<unsigned>(high - low)) ended += at(low + i + 1) <= index ? 1 : 0;
    }
    return min(low + warp_total(ended, cuda::std::plus{}), segments_ - 1);
  }

  /// Calls `visit(i, segment)` for each segment of `share` that is not empty and ends at
  /// `origin + i`, for an `i` < `count`.
  template <class Visit>
  __device__ void for_each_end(OffsetRange share, std::size_t origin, unsigned count,
                               const Visit& visit) const {
    if (share.high > share.low + (kCrowded * (count + kTileThreads))) {
      return search_ends(share, origin, count, visit);
    }
    for_each_segment(share, 0, [&](std::size_t segment, Offset start, Offset end) {
      const std::uint64_t i = end - origin;
      if (start < end && i < count) visit(static_cast<unsigned>(i), segment);
    });
  }

 private:
  /// The segments that a thread has in flight.
  static constexpr unsigned kBatch = sizeof(Offset) == 4 ? 6 : 3;
  static constexpr unsigned kLeftToRead = 2 * kTileThreads;
  /// With this many segments per element, searching beats reading them all.
  static constexpr unsigned kCrowded = 8;

  /// Slices go the way of the tiles, so that a block's slice is often near its tile's segments.
  [[nodiscard]] __device__ OffsetRange slice_of(const Tiling& tiling, unsigned slice,
                                                unsigned block) const {
    const std::size_t low = min(std::size_t{block} * slice, segments_);
    const std::size_t high = min(low + slice, segments_);
    return tiling.backward ? OffsetRange{segments_ - high, segments_ - low}
                           : OffsetRange{low, high};
  }

  template <class Visit>
  __device__ void for_each_segment(OffsetRange range, unsigned first_thread,
                                   const Visit& visit) const {
    const unsigned threads = kTileThreads - first_thread;
#pragma unroll 1
    for (std::size_t first = range.low + (threadIdx.x - first_thread); first < range.high;
         first += kBatch * threads) {
      const auto left = static_cast<unsigned>(range.high - first);
      const Offset* const own = offsets_ + first;
      Offset starts[kBatch] = {};
      Offset ends[kBatch] = {};
#pragma unroll
      for (unsigned k = 0; k < kBatch; ++k) {
        if (k * threads >= left) continue;
        starts[k] = __ldg(own + (k * threads));
        ends[k] = __ldg(own + (k * threads) + 1);
      }
#pragma unroll
      for (unsigned k = 0; k < kBatch; ++k) {
        if (k * threads < left) visit(first + (k * threads), starts[k], ends[k]);
      }
    }
  }

  /// Each thread takes consecutive positions, and leaps from one end to the next.
  template <class Visit>
  __device__ void search_ends(OffsetRange share, std::size_t origin, unsigned count,
                              const Visit& visit) const {
    const auto each = static_cast<unsigned>(ceil_div(count, kTileThreads));
    const std::size_t stop = origin + min(count, (threadIdx.x + 1) * each);
    std::size_t from = max(origin + (threadIdx.x * each), std::size_t{1});
    std::size_t segment = share.low;
    while (from < stop) {
      segment = first_failing(segment, share.high, [&](std::size_t s) { return at(s + 1) < from; });
      if (segment == share.high) return;
      const std::size_t end = at(segment + 1);
      if (end < stop) visit(static_cast<unsigned>(end - origin), segment);
      from = min(end, stop) + 1;
    }
  }

  const Offset* offsets_;
  std::size_t segments_;
};

/// Calls `visitor` with the OffsetReader for their width.
template <class Visitor>
__device__ auto with_reader(const Integers& offsets, const Visitor& visitor) {
  if (offsets.bytes == 4) {
    return visitor(OffsetReader(static_cast<const std::uint32_t*>(offsets.data), offsets.length));
  }
  return visitor(OffsetReader(static_cast<const std::uint64_t*>(offsets.data), offsets.length));
}

/// Offsets of either width, or none. Every thread of a block makes every call.
class SegmentOffsets {
 public:
  SegmentOffsets() = default;

  SegmentOffsets(ConstSpan offsets, const Tiling& tiling, Fault bad_offsets)
      : offsets_(Integers::of(offsets)),
        slice_(static_cast<unsigned>(std::clamp<std::size_t>(
            ceil_div(offsets.length - 1, tiling.tiles), 1, std::max(tiling.elements, 4096U)))),
        bad_offsets_(bad_offsets) {}

  /// Blocks beyond the tiles only call `check`.
  [[nodiscard]] std::size_t blocks(const Tiling& tiling) const {
    if (offsets_.length == 0) return tiling.tiles;
    return std::max<std::size_t>(tiling.tiles, ceil_div(offsets_.length - 1, slice_));
  }

  struct Ignore {
    __device__ void operator()(std::size_t /*segment*/) const {}
  };

  /// Checks the block's slice, and calls `on_empty(segment)` for its empty segments.
  template <class OnEmpty = Ignore>
  __device__ void check(const Tiling& tiling, const OnEmpty& on_empty = {}) const {
    with_reader(offsets_, [&](const auto& reader) {
      if (!reader.check(tiling, slice_, 0, on_empty)) bad_offsets_.raise();
    });
  }

  /// Checks as above, and marks element `i` < `count` if a segment ends at `origin + i`.
  template <class OnEmpty = Ignore>
  __device__ void mark(const Marks& marks, const Tiling& tiling, std::size_t origin, unsigned count,
                       const OnEmpty& on_empty = {}) const {
    with_reader(offsets_, [&](const auto& reader) {
      const unsigned warp = warp_id();
      if (warp < 2) {
        const std::size_t end = warp == 0 ? origin : origin + count - 1;
        const OffsetRange below = reader.bracket(max(end, std::size_t{1}));
        if (threadIdx.x == 0) share().low = below.low;
        if (threadIdx.x == kWarpSize) share().high = min(below.high + 1, offsets_.length - 1);
      } else if (!reader.check(tiling, slice_, 2 * kWarpSize, on_empty)) {
        bad_offsets_.raise();
      }
      marks.clear();  // its barrier also publishes the share
      reader.for_each_end(share(), origin, count,
                          [&](unsigned i, std::size_t /*segment*/) { marks.set(i); });
    });
  }

  /// After `mark`: calls `visit(i, segment)` for each element that it marked.
  template <class Visit>
  __device__ void for_each_end(std::size_t origin, unsigned count, const Visit& visit) const {
    with_reader(offsets_,
                [&](const auto& reader) { reader.for_each_end(share(), origin, count, visit); });
  }

 private:
  /// Includes the segments that end in the tile.
  __device__ static OffsetRange& share() {
    __shared__ OffsetRange range;
    return range;
  }

  Integers offsets_;
  /// The segments that each block checks.
  unsigned slice_ = 0;
  Fault bad_offsets_{};
};

}  // namespace upsweep::detail

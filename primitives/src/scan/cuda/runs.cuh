// Marks the elements of a tile by what they hold.
#pragma once

#include "scan/cuda/marks.cuh"
#include "scan/cuda/tile.cuh"
#include "scan/cuda/warp_scan.cuh"

namespace upsweep::detail {

/// Waits for the tile, and gives each pack the marks `marks_of(first element, pack)`. Called by the
/// whole block; afterwards each warp sees at least the marks of its own strands.
template <class T, class MarksOf>
__device__ void mark_packs(const Marks& marks, const Tiling& tiling, const TileRange& range,
                           const Tile<T>& tile, const MarksOf& marks_of) {
  tile.finish_loading();
#pragma unroll 3
  for (unsigned pack = threadIdx.x; pack < tiling.elements / kLanes<T>; pack += kTileThreads) {
    const unsigned word = pool_marks<T>(marks_of(pack * kLanes<T>, tile.packs()[pack]));
    if (leads_pool<T>()) marks.word(pack * kLanes<T> / kWarpSize) = word;
  }
  __syncthreads();
  if (range.count < tiling.elements) marks.clear_from(range.count);
}

/// As above, for each element that differs from the one walked after it, which at the tile's edge
/// is `next_tile`. Lanes vote on single elements, which is quicker where a pack holds only two.
template <class T>
__device__ void mark_changes(const Marks& marks, const Tiling& tiling, const TileRange& range,
                             const Tile<T>& tile, T next_tile) {
  tile.finish_loading();
  const T* const elements = tile.elements();
  const unsigned last = tiling.elements - 1;
  const unsigned words = marks.word_count() / kTileWarps;
  const unsigned first_word = (tiling.backward ? kTileWarps - 1 - warp_id() : warp_id()) * words;
  const unsigned first = (first_word * kWarpSize) + lane_id();
  const unsigned after = tiling.backward ? first - 1 : first + 1;
  unsigned own = 0;
#pragma unroll 6
  for (unsigned word = 0; word < words; ++word) {
    const unsigned step = word * kWarpSize;
    const unsigned changes =
        __ballot_sync(kFullWarp, elements[first + step] != elements[min(after + step, last)]);
    if (lane_id() == word) own = changes;
  }

  const unsigned word = first_word + lane_id();
  if (const unsigned edge = tiling.backward ? 0 : last; word == edge / kWarpSize) {
    const unsigned bit = 1U << (edge % kWarpSize);
    own = elements[edge] != next_tile ? own | bit : own & ~bit;
  }
  const unsigned present = range.count - min(range.count, word * kWarpSize);
  if (lane_id() < words) marks.word(word) = own & __funnelshift_lc(~0U, 0, present);
  __syncwarp();
}

/// As above, for the element of each run of equal ones that is walked last.
template <class T>
__device__ void mark_runs(const Marks& marks, const Tiling& tiling, const TileRange& range,
                          const Tile<T>& tile, const T* array) {
  const std::size_t beyond = tiling.backward ? range.begin - 1 : range.begin + range.count;
  const bool ends_walk = beyond >= tiling.length;
  const T next_tile = ends_walk ? T{} : array[beyond];
  if constexpr (sizeof(T) == 8) {
    mark_changes(marks, tiling, range, tile, next_tile);
  } else {
    const auto at = [&](unsigned i) {
      return i < tiling.elements ? tile.elements()[i] : next_tile;
    };
    mark_packs(marks, tiling, range, tile, [&](unsigned first, uint4 pack) {
      const T next = at(tiling.backward ? first - 1 : first + kLanes<T>);
      const unsigned changes = non_zero_lanes<T>(lane_changes(pack, next));
      if (tiling.backward) return changes;
      return (changes >> 1) | (unpack<T>(pack).back() != next ? 1U << (kLanes<T> - 1) : 0);
    });
  }
  if (!ends_walk) return;
  __syncthreads();
  if (threadIdx.x == 0) marks.set(tiling.backward ? 0 : range.count - 1);
  __syncthreads();
}

}  // namespace upsweep::detail

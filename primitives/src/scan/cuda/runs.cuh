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

/// As above, by `is_marked(element)`, which is quicker where a pack holds only two.
template <class T, class IsMarked>
__device__ void mark_elements(const Marks& marks, const Tiling& tiling, const TileRange& range,
                              const Tile<T>& tile, const IsMarked& is_marked) {
  tile.finish_loading();
  const unsigned warp_elements = tiling.elements / kTileWarps;
  const unsigned part = tiling.backward ? kTileWarps - 1 - warp_id() : warp_id();
#pragma unroll 6
  for (unsigned step = 0; step < warp_elements; step += kWarpSize) {
    const unsigned i = (part * warp_elements) + step + lane_id();
    const unsigned word = __ballot_sync(kFullWarp, is_marked(i) && i < range.count);
    if (lane_id() == 0) marks.word(i / kWarpSize) = word;
  }
  __syncwarp();
}

/// As above, for the element of each run of equal ones that is walked last.
template <class T>
__device__ void mark_runs(const Marks& marks, const Tiling& tiling, const TileRange& range,
                          const Tile<T>& tile, const T* array) {
  const std::size_t beyond = tiling.backward ? range.begin - 1 : range.begin + range.count;
  const bool ends_walk = beyond >= tiling.length;
  const T next_tile = ends_walk ? T{} : array[beyond];
  const auto at = [&](unsigned i) { return i < tiling.elements ? tile.elements()[i] : next_tile; };
  if constexpr (sizeof(T) == 8) {
    mark_elements(marks, tiling, range, tile, [&](unsigned i) {
      return tile.elements()[i] != at(tiling.backward ? i - 1 : i + 1);
    });
  } else {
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

// Finishing the rows that tiles share.
#pragma once

#include "spmv/cuda/tiles/product.cuh"
#include "spmv/cuda/tiles/sums.cuh"

namespace upsweep::detail::tiles {

/// A warp finishes the first row of each tile in a strip of the block's panel, given their `edges`.
/// That of the strip as a whole is left to a later kernel.
template <class T>
__device__ void join_strip(const Product<T>& product, const Edges<T>* edges, unsigned strip) {
  const unsigned panel_tiles = product.windows.panel_tiles;
  const unsigned at = (strip * kStripTiles) + lane_id();
  const Edges<T> own = at < panel_tiles ? edges[at] : Edges<T>{.row = kNoRow};
  const unsigned ending = __ballot_sync(kFullWarp, own.row != kNoRow);
  const T tail = sum_along_rows(own.tail, ending);
  const T earlier = __shfl_up_sync(kFullWarp, tail, 1);
  const T sum = own.head + (lane_id() > 0 ? earlier : T{});
  const unsigned first = ending == 0 ? 0 : __ffs(static_cast<int>(ending)) - 1;
  const T last_tail = __shfl_sync(kFullWarp, tail, kWarpSize - 1);
  if (lane_id() == first) {
    product.strip_edges[(blockIdx.x * strips_in(panel_tiles)) + strip] = {sum, last_tail, own.row};
  } else if (own.row != kNoRow) {
    product.operands.store(own.row, sum);
  }
}

}  // namespace upsweep::detail::tiles

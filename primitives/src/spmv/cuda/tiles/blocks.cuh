// The blocks that multiply a matrix's tiles: their panels, their warps and their shared memory.
#pragma once

#include <cstddef>

#include "spmv/cuda/tiles/windows.hpp"
#include "spmv/cuda/values.cuh"

namespace upsweep::detail::tiles {

/// Of a thread. The more warps a multiprocessor holds, the faster, so these are the fewest that
/// hardly spill.
constexpr int registers_for(std::size_t element_bytes, ValueCoding coding) {
  if (coding == ValueCoding::constant) return element_bytes == 8 ? 56 : 48;
  if (coding == ValueCoding::coded) return element_bytes == 8 ? 64 : 56;
  return element_bytes == 4 ? 64 : coding == ValueCoding::plain ? 96 : 80;
}

/// No panel has more tiles.
inline constexpr unsigned kMostPanelTiles = 256;

struct Blocks {
  /// For values of `coding`, but others work too. At most `most_rows` end in one tile.
  static Blocks choose(CudaQueue& queue, const Csr& matrix, ValueCoding coding, unsigned most_rows);

  Windows windows = {};
  unsigned warps = 0;
  /// Of each warp.
  std::size_t workspace_bytes = 0;
  /// The room for copies of a dictionary.
  std::size_t dictionary_bytes = 0;
};

}  // namespace upsweep::detail::tiles

// The part of x that a block keeps in shared memory, where scattered reads cost a fraction of what
// they do in the cache. There are two kinds, and a matrix has one or neither.
//
// A panel whose columns are few has a window of its own: the granules of x that it uses, in order.
// All its columns index the window, so they also need fewer bits.
//
// In a power-law graph no panel's columns are few, but some hot columns have most of the entries.
// Their elements of x are gathered first, and make the window of every panel. The other columns are
// numbered from the window's end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/cuda/cuda_queue.hpp"
#include "spmv/csr.hpp"

namespace upsweep::detail::tiles {

inline constexpr unsigned kGranuleBytes = 128;
/// A block's warps hold the list of a window, this many granules each.
inline constexpr unsigned kWarpGranules = 64;
inline constexpr std::uint32_t kNoGranule = ~0U;

/// What kernels know of the windows.
struct WindowView {
  /// The granules in the window of a tile's panel.
  [[nodiscard]] __device__ const std::uint32_t* list_of(unsigned tile) const {
    return lists + (std::size_t{tile / panel_tiles} * pitch);
  }
  [[nodiscard]] __device__ bool has_own(unsigned tile) const {
    return granules > 0 && list_of(tile)[0] != kNoGranule;
  }

  /// `pitch` granules for each panel, filled up with kNoGranule. A panel that has none keeps its
  /// columns as given.
  const std::uint32_t* lists = nullptr;
  const std::uint32_t* hot_columns = nullptr;
  unsigned pitch = 0;
  /// In the longest list.
  unsigned granules = 0;
  unsigned hot = 0;
  unsigned panel_tiles = 0;
};

struct Windows {
  /// What nearly all panels of this length need for windows of their own, by a sample. It may be
  /// more than any memory.
  static std::size_t own_bytes(CudaQueue& queue, const Csr& matrix, unsigned panel_tiles);
  /// For the panels that need at most `bytes`.
  static Windows own(CudaQueue& queue, const Csr& matrix, unsigned panel_tiles, std::size_t bytes);
  /// Of at most `bytes`, or nothing if it would not pay.
  static std::optional<Windows> hot(CudaQueue& queue, const Csr& matrix, std::size_t bytes);

  WindowView view{};
  /// The largest window.
  std::size_t shared_bytes = 0;
  /// What a multiply reads of the lists.
  std::size_t bytes = 0;
  /// How many panels have their own.
  std::size_t owners = 0;
  Array list_array = {};
  /// The new column of each entry, until the tiles are written.
  Array renumbered = {};
};

}  // namespace upsweep::detail::tiles

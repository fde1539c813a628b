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

inline constexpr unsigned kGranuleBytes = 64;

struct alignas(8) Window {
  /// The panel's list counts from this granule of x.
  std::uint32_t first_granule;
  /// 0 if the panel has no window, and its columns are as given.
  std::uint32_t granules;
};

/// What kernels know of the windows.
struct WindowView {
  /// By panel; null if none has its own.
  const Window* own = nullptr;
  /// `pitch` granules for each panel.
  const std::uint16_t* lists = nullptr;
  const std::uint32_t* hot_columns = nullptr;
  unsigned pitch = 0;
  unsigned hot = 0;
  unsigned panel_tiles = 0;
};

struct Windows {
  /// Both return nothing if it would not pay.
  static std::optional<Windows> own(CudaQueue& queue, const Csr& matrix, unsigned panel_tiles);
  static std::optional<Windows> hot(CudaQueue& queue, const Csr& matrix);

  WindowView view{};
  /// The largest window.
  std::size_t shared_bytes = 0;
  /// What a multiply reads of the arrays.
  std::size_t bytes = 0;
  /// How many panels have their own.
  std::size_t owners = 0;
  Array own_array = {};
  Array list_array = {};
  /// The new column of each entry, until the tiles are written.
  Array renumbered = {};
};

}  // namespace upsweep::detail::tiles

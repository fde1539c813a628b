// The arguments of the kernel that multiplies tiles.
#pragma once

#include <cstdint>

#include "spmv/backend.hpp"
#include "spmv/cuda/tiles/format.cuh"
#include "spmv/cuda/tiles/windows.hpp"
#include "spmv/cuda/values.cuh"

namespace upsweep::detail::tiles {

inline constexpr std::uint32_t kNoRow = ~0U;

/// Edges are joined for this many tiles of a panel at once, which are a strip.
inline constexpr unsigned kStripTiles = kWarpSize;

constexpr unsigned strips_in(unsigned panel_tiles) {
  return (panel_tiles + kStripTiles - 1) / kStripTiles;
}

/// What a tile or a strip has of the rows that it may share with others.
template <class T>
struct alignas(16) Edges {
  /// Its part of `row`.
  T head{};
  /// What comes after the last row that ends in it.
  T tail{};
  /// The first row that ends in it, or kNoRow.
  std::uint32_t row = 0;
  /// Fills it up, so that no byte of it is read unwritten.
  std::uint32_t unused[sizeof(T) == 8 ? 3 : 1]{};
};

/// Where things are in shared memory, in bytes. The window comes first.
struct SharedPlaces {
  unsigned dictionary;
  unsigned edges;
  unsigned workspaces;
  unsigned workspace_bytes;
};

template <class T>
struct Product {
  Format format;
  WindowView windows;
  SharedPlaces shared;
  ValueSource values;
  T constant;
  Operands<T> operands;
  unsigned columns;
  /// The elements of x for the hot columns.
  const T* hot_x;
  /// For a second kernel, which finishes each strip's first row.
  Edges<T>* strip_edges;
};

template <class T>
using Kernel = void (*)(Product<T>);

template <class T>
Kernel<T> kernel_for(ValueCoding coding, bool own_windows);

}  // namespace upsweep::detail::tiles

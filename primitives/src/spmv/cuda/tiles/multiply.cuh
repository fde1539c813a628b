// The kernel that multiplies tiles. Every sum has an order that the matrix and its panels fix.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <type_traits>

#include "spmv/cuda/tiles/product.cuh"
#include "spmv/cuda/tiles/sums.cuh"

namespace upsweep::detail::tiles {

/// Starts to copy `granules` of `source` to the window, the i-th from `granule(i)`.
template <class T, class Granule>
__device__ void fill_window(const T* source, unsigned length, unsigned granules, Granule granule,
                            T* window) {
  constexpr unsigned kVector = sizeof(uint4) / sizeof(T);
  constexpr unsigned kThreadsEach = kGranuleBytes / sizeof(uint4);
  constexpr unsigned kBatch = 4;
  const unsigned stride = blockDim.x / kThreadsEach;
  const bool aligned = reinterpret_cast<std::uintptr_t>(source) % sizeof(uint4) == 0;
  for (unsigned first = threadIdx.x / kThreadsEach; first < granules; first += kBatch * stride) {
    unsigned from[kBatch];
#pragma unroll
    for (unsigned j = 0; j < kBatch; ++j)
      from[j] = granule(min(first + (j * stride), granules - 1));
#pragma unroll
    for (unsigned j = 0; j < kBatch; ++j) {
      const unsigned i = first + (j * stride);
      if (i >= granules) break;
      const unsigned column = ((from[j] * kThreadsEach) + (threadIdx.x % kThreadsEach)) * kVector;
      T* to = window + (((i * kThreadsEach) + (threadIdx.x % kThreadsEach)) * kVector);
      if (aligned && column + kVector <= length) {
        __pipeline_memcpy_async(to, source + column, sizeof(uint4));
        continue;
      }
#pragma unroll 1
      for (unsigned e = 0; e < kVector && column + e < length; ++e) {
        __pipeline_memcpy_async(to + e, source + column + e, sizeof(T));
      }
    }
  }
  __pipeline_commit();
}

/// One thread's view of its block's work.
template <class T, class Stored>
class Panel {
 public:
  __device__ explicit Panel(const Product<T>& product)
      : product_(product), format_(product.format), windows_(product.windows) {}

  /// Finishes all rows that end in a tile, but for the first.
  __device__ void multiply_tiles() const {
    // The shuffle tells the compiler that a warp branches as one.
    const unsigned warp = __shfl_sync(kFullWarp, warp_id(), 0);
    const Window own = windows_.own == nullptr ? Window{} : windows_.own[blockIdx.x];
    const Ahead first = look_ahead(0);
    const Reader reader(product_.values, shared_pointer<T>(product_.shared.dictionary));
    if (own.granules > 0) {
      const std::uint16_t* list = windows_.lists + (std::size_t{blockIdx.x} * windows_.pitch);
      const auto listed = [&](unsigned i) { return own.first_granule + __ldcs(list + i); };
      fill_window(product_.operands.x, product_.columns, own.granules, listed, window());
      take_turns<true>(warp, first, reader);
    } else {
      const auto in_order = [](unsigned i) { return i; };
      fill_window(product_.hot_x, windows_.hot, windows_.hot * sizeof(T) / kGranuleBytes, in_order,
                  window());
      take_turns<false>(warp, first, reader);
    }
  }

  /// Once all tiles are multiplied, finishes the first row of each, or hands it on.
  __device__ void finish_edges() const {
    Edges<T>& panel = product_.panel_edges[blockIdx.x];
    // The place after the last tile stands for the panel's tail.
    for (unsigned at = threadIdx.x; at <= windows_.panel_tiles; at += blockDim.x) {
      const Edges<T> own = at < windows_.panel_tiles ? edges()[at] : Edges<T>{};
      if (own.row == kNoRow) continue;
      T sum = own.head;
      bool whole = false;
      for (unsigned earlier = at; earlier-- > 0 && !whole;) {
        sum += edges()[earlier].tail;
        whole = edges()[earlier].row != kNoRow;
      }
      if (at == windows_.panel_tiles) {
        panel.tail = sum;
        if (!whole) panel.row = kNoRow;
      } else if (whole) {
        product_.operands.store(own.row, sum);
      } else {
        panel.head = sum;
        panel.row = own.row;
      }
    }
  }

 private:
  using Reader = ValueReader<T, Stored, kLaneEntries>;

  /// What is read a turn before it is needed.
  struct Ahead {
    uint4 tile;
    unsigned ends;
  };

  /// Starts to read the tile that lies `distance` after the warp's first. If the compiler knew that
  /// all lanes read the same, it would wait at once, to move that to the warp's shared registers.
  [[nodiscard]] __device__ Ahead look_ahead(unsigned distance) const {
    const unsigned index = (blockIdx.x * windows_.panel_tiles) + warp_id() + distance;
    return {__ldg(reinterpret_cast<const uint4*>(format_.tiles) + index), format_.ends(index)};
  }

  [[nodiscard]] __device__ T* window() const { return shared_pointer<T>(0); }
  [[nodiscard]] __device__ Edges<T>* edges() const {
    return shared_pointer<Edges<T>>(product_.shared.edges);
  }

  /// Multiplies the warp's tiles, of which there is at least one.
  template <bool kOwnWindow>
  __device__ void take_turns(unsigned warp, Ahead next, const Reader& reader) const {
    const unsigned workspace =
        product_.shared.workspaces + (warp * product_.shared.workspace_bytes);
    const unsigned warps = blockDim.x / kWarpSize;
    unsigned at = warp;
    do {
      const unsigned index = (blockIdx.x * windows_.panel_tiles) + at;
      next.tile.w = __shfl_sync(kFullWarp, next.tile.w, 0);  // what the warp branches on
      const Tile tile = __builtin_bit_cast(Tile, next.tile);
      const unsigned ends = next.ends;
      const bool more = at + warps < windows_.panel_tiles;
      if (more) next = look_ahead(at + warps - warp);
      const typename Reader::Share values = reader.load(index);
      PerEntry places;
      load_places<kOwnWindow ? sizeof(T) : 1, kOwnWindow>(format_, tile, workspace, places);
      if (at == warp) {
        __pipeline_wait_prior(0);
        __syncthreads();
      }

      const auto factor = [&](unsigned k) {
        if constexpr (kOwnWindow) return shared_pointer<T>(places[k])[k];
        const std::uint32_t column = places[k] + k;
        return column < windows_.hot ? window()[column]
                                     : __ldg(product_.operands.x + (column - windows_.hot));
      };
      const auto value = [&](unsigned k) { return reader.value(values, k, product_.constant); };
      constexpr unsigned kBatch = kOwnWindow || sizeof(T) == 8 ? 8 : 16;
      const T tail = kOwnWindow && __all_sync(kFullWarp, (ends & (ends - 1)) == 0)
                         ? sum_rows<kBatch, true>(ends, value, factor, workspace)
                         : sum_rows<kBatch, false>(ends, value, factor, workspace);
      const T* sums = shared_pointer<T>(workspace);
      if (lane_id() == kWarpSize - 1)
        edges()[at] = {sums[0], tail, tile.rows > 0 ? tile.first_row : kNoRow};
      store_rows(tile, sums);
      __syncwarp();
      at += warps;
    } while (at < windows_.panel_tiles);
  }

  /// All but the tile's first row.
  __device__ void store_rows(const Tile& tile, const T* sums) const {
    const Operands<T>& operands = product_.operands;
    const int rows = static_cast<int>(tile.rows);
    if (tile.listed || operands.beta != T{}) {
#pragma unroll 1
      for (int i = static_cast<int>(lane_id()) + 1; i < rows; i += kWarpSize) {
        operands.store(tile.listed ? __ldg(format_.row_list(tile) + i) : tile.first_row + i,
                       sums[i]);
      }
      return;
    }
    // The usual case has a short loop, whose warps write whole sectors of y.
    T* y = operands.y + tile.first_row;
#pragma unroll 1
    for (int i = static_cast<int>(lane_id() - (tile.first_row % (kSector / sizeof(T)))); i < rows;
         i += kWarpSize) {
      if (i > 0) y[i] = operands.alpha * sums[i];
    }
  }

  const Product<T>& product_;
  const Format& format_;
  const WindowView& windows_;
};

/// The more warps a multiprocessor holds, the faster, so these are the fewest that do not spill.
template <class T, class Stored>
inline constexpr int kRegisters =
    (sizeof(T) == 8 ? 48 : 40) + (std::is_same_v<Stored, Nothing> ? 0 : 16) +
    (sizeof(Stored) == 8 ? 16 : 0);

template <class T, class Stored>
__global__ void __maxnreg__((kRegisters<T, Stored>))
    multiply_panels(const __grid_constant__ Product<T> product) {
  const Panel<T, Stored> panel(product);
  panel.multiply_tiles();
  __syncthreads();
  panel.finish_edges();
}

template <class T>
Kernel<T> kernel_for(ValueCoding coding) {
  return with_stored_type<T>(
      coding, [&]<class Stored>() -> Kernel<T> { return multiply_panels<T, Stored>; });
}

}  // namespace upsweep::detail::tiles

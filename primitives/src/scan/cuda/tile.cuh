// A block's tile in shared memory, and its way from and to global memory.
//
// Shared memory holds more bytes in flight than registers can, so blocks that wait for their
// predecessors leave enough others to keep the memory busy.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cub/thread/thread_store.cuh>

#include "runtime/cuda/prefetch.cuh"
#include "scan/cuda/pack.cuh"
#include "scan/cuda/tiling.hpp"

namespace upsweep::detail {

/// Caps a kernel's registers, so that they do not limit how many tiles are at work.
#if __CUDA_ARCH__ >= 800
inline constexpr unsigned kTilesPerMultiprocessor = 5;
#else
inline constexpr unsigned kTilesPerMultiprocessor = 4;
#endif

__device__ inline uint4* dynamic_shared_memory() {
  extern __shared__ uint4 dynamic_shared[];
  return dynamic_shared;
}

/// The elements that a block works on.
struct TileRange {
  std::size_t begin;
  unsigned count;
  bool is_last;

  __device__ explicit TileRange(const Tiling& tiling, unsigned block = blockIdx.x) {
    const unsigned index = tiling.backward ? tiling.tiles - 1 - block : block;
    begin = std::size_t{index} * tiling.elements;
    is_last = index == tiling.tiles - 1;
    count = is_last ? static_cast<unsigned>(tiling.length - begin) : tiling.elements;
  }
};

/// Prefetches a later block's part of `array`. Blocks wait for one another and so tend to move in
/// waves; this keeps the memory busy while a wave computes.
__device__ inline void prefetch_ahead(const Tiling& tiling, const void* array,
                                      unsigned element_bytes) {
  if (threadIdx.x != 0 || blockIdx.x + tiling.lead >= tiling.tiles) return;
  const TileRange later(tiling, blockIdx.x + tiling.lead);
  prefetch(array, later.begin * element_bytes, later.count * element_bytes);
}

/// Where a tile's elements are in an array, which may have gaps between rows.
struct Placement {
  /// Of the tile's first element.
  std::size_t index;
  std::size_t gap = 0;
  /// A row starts at each element `i` of the tile for which `i + phase` is a multiple of `period`.
  unsigned period = 1;
  unsigned phase = 0;
  /// No gap splits a pack or shifts it off its alignment.
  bool keeps_packs = true;

  [[nodiscard]] __device__ std::size_t of(unsigned element) const {
    return index + element + (gap == 0 ? 0 : (element + phase) / period * gap);
  }
};

/// Every thread of the block makes every call.
template <class T>
class Tile {
 public:
  __device__ Tile(const Tiling& tiling, const TileRange& range, const Placement& placement)
      : tiling_(tiling), count_(range.count), placement_(placement) {}

  [[nodiscard]] __device__ static uint4* packs() { return dynamic_shared_memory(); }

  [[nodiscard]] __device__ static T* elements() { return reinterpret_cast<T*>(packs()); }

  /// The shared memory that follows the tile.
  [[nodiscard]] __device__ unsigned* end() const {
    return reinterpret_cast<unsigned*>(packs() + (tiling_.packs * kTileThreads));
  }

  /// May leave out the packs for which `is_needed(pack)` is false.
  template <class Filter>
  __device__ void start_loading(const T* array, const Filter& is_needed) const {
    const unsigned whole = whole_packs(array);
#pragma unroll 4
    for (unsigned pack = threadIdx.x; pack < whole; pack += kTileThreads) {
      if (!is_needed(pack)) continue;
      __pipeline_memcpy_async(packs() + pack, array + placement_.of(pack * kLanes<T>), kPackBytes);
    }
    if constexpr (sizeof(T) >= 4) {
#pragma unroll 4
      for (unsigned i = (whole * kLanes<T>)+threadIdx.x; i < count_; i += kTileThreads) {
        __pipeline_memcpy_async(elements() + i, array + placement_.of(i), sizeof(T));
      }
    } else {
      load_through_registers<16>(array, whole * kLanes<T>);
    }
    __pipeline_commit();
  }

  __device__ void start_loading(const T* array) const {
    start_loading(array, [](unsigned /*pack*/) { return true; });
  }

  /// Loads 4-byte integers into a tile of 8-byte ones.
  __device__ void load_widened(const std::int32_t* array, bool is_signed) const {
    const T mask = is_signed ? ~T{0} : ~std::uint32_t{0};
    load_through_registers<18>(array, 0, mask);
  }

  /// Fills the tile past the array's end.
  __device__ void pad(T padding) const {
#pragma unroll 4
    for (unsigned i = count_ + threadIdx.x; i < tiling_.elements; i += kTileThreads) {
      elements()[i] = padding;
    }
  }

  __device__ void finish_loading() const {
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  __device__ void store(T* array) const {
    __syncthreads();
    const unsigned whole = whole_packs(array);
#pragma unroll 4
    for (unsigned pack = threadIdx.x; pack < whole; pack += kTileThreads) {
      auto* target = reinterpret_cast<uint4*>(array + placement_.of(pack * kLanes<T>));
      cub::ThreadStore<cub::STORE_CS>(target, packs()[pack]);
    }
#pragma unroll 4
    for (unsigned i = (whole * kLanes<T>)+threadIdx.x; i < count_; i += kTileThreads) {
      array[placement_.of(i)] = elements()[i];
    }
  }

 private:
  /// How many packs can move whole. The elements after them move one by one.
  __device__ unsigned whole_packs(const T* array) const {
    return placement_.keeps_packs && bytes_to_alignment(array) == 0 ? count_ / kLanes<T> : 0;
  }

  /// Asynchronous copies move no less than four bytes, and convert nothing.
  template <unsigned kBatch, class Source>
  __device__ void load_through_registers(const Source* array, unsigned from,
                                         T mask = static_cast<T>(-1)) const {
    unsigned i = from + threadIdx.x;
#pragma unroll 1
    for (; i + ((kBatch - 1) * kTileThreads) < count_; i += kBatch * kTileThreads) {
      Source batch[kBatch];
#pragma unroll
      for (unsigned k = 0; k < kBatch; ++k) batch[k] = array[placement_.of(i + (k * kTileThreads))];
#pragma unroll
      for (unsigned k = 0; k < kBatch; ++k) elements()[i + (k * kTileThreads)] = batch[k] & mask;
    }
#pragma unroll 4
    for (; i < count_; i += kTileThreads) elements()[i] = array[placement_.of(i)] & mask;
  }

  Tiling tiling_;
  unsigned count_;
  Placement placement_;
};

}  // namespace upsweep::detail

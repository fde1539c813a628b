// A block's tile in shared memory, and its way from and to global memory.
//
// Shared memory holds more bytes in flight than registers can, so blocks that wait for their
// predecessors leave enough others to keep the memory busy.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include "runtime/cuda/block.cuh"
#include "runtime/cuda/occupancy.cuh"
#include "runtime/cuda/prefetch.cuh"
#include "scan/cuda/pack.cuh"
#include "scan/cuda/tiling.hpp"

namespace upsweep::detail {

/// Caps a kernel's registers, so that they do not limit how many tiles are at work.
inline constexpr unsigned kTilesPerMultiprocessor = blocks_that_fit(5, kTileThreads);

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

/// One thread of a block does, unless no block is that much later. The first warps have other work.
__device__ inline bool prefetches(const Tiling& tiling) {
  return threadIdx.x == kTileThreads / 2 && blockIdx.x + tiling.lead < tiling.tiles;
}

/// Prefetches a later block's part of `array`. Blocks wait for one another and so tend to move in
/// waves; this keeps the memory busy while a wave computes.
__device__ inline void prefetch_ahead(const Tiling& tiling, const void* array,
                                      unsigned element_bytes) {
  if (!prefetches(tiling)) return;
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
  /// `(2^32 - 1) / period`, which divides exactly as long as `period` and the dividend are small.
  unsigned reciprocal = 0;
  /// No gap splits a pack or shifts it off its alignment.
  bool keeps_packs = true;

  [[nodiscard]] __device__ std::size_t of(unsigned element) const {
    return index + element + (gap == 0 ? 0 : __umulhi(element + phase + 1, reciprocal) * gap);
  }
};

/// Every thread of the block makes every call.
template <class T>
class Tile {
 public:
  __device__ Tile(const Tiling& tiling, const TileRange& range, const Placement& placement,
                  uint4* memory = dynamic_shared_memory())
      : tiling_(tiling), count_(range.count), placement_(placement), packs_(memory) {}

  [[nodiscard]] __device__ uint4* packs() const { return packs_; }
  [[nodiscard]] __device__ T* elements() const { return reinterpret_cast<T*>(packs_); }

  /// The shared memory that follows the tile.
  [[nodiscard]] __device__ uint4* end() const { return packs_ + (tiling_.elements / kLanes<T>); }

  /// May leave out the packs for which `is_needed(pack)` is false.
  template <class Filter>
  __device__ void start_loading(const T* array, const Filter& is_needed) const {
    const unsigned whole = whole_packs(array);
    for_each_pack(array, whole, [&](unsigned pack, const T* source) {
      if (is_needed(pack)) __pipeline_memcpy_async(packs() + pack, source, kPackBytes);
    });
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
    for_each_pack(array, whole, [&](unsigned pack, T* target) {
      __stcs(reinterpret_cast<uint4*>(target), packs()[pack]);
    });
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

  /// Calls `visit(pack, its place in the array)` for this thread's packs below `count`.
  template <class Element, class Visit>
  __device__ void for_each_pack(Element* array, unsigned count, const Visit& visit) const {
    if (placement_.gap == 0) {
      // With a known bound, each pack's address is a constant away from the first.
      Element* const first = array + placement_.index + (threadIdx.x * kLanes<T>);
#pragma unroll
      for (unsigned step = 0; step < kMostPacks; ++step) {
        const unsigned pack = threadIdx.x + (step * kTileThreads);
        if (pack >= count) return;
        visit(pack, first + (step * kTileThreads * kLanes<T>));
      }
      return;
    }
#pragma unroll 3
    for (unsigned pack = threadIdx.x; pack < count; pack += kTileThreads) {
      visit(pack, array + placement_.of(pack * kLanes<T>));
    }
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
  uint4* packs_;
};

}  // namespace upsweep::detail

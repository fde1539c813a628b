// A bit for each element of a tile: where a scan restarts, where a segment ends, or what a
// compaction keeps.
#pragma once

#include <cstdint>

#include "runtime/cuda/launch.cuh"
#include "scan/cuda/pack.cuh"

namespace upsweep::detail {

/// An array of unsigned integers whose width is known only at run time.
struct Integers {
  const void* data = nullptr;
  std::size_t length = 0;
  unsigned bytes = 0;

  static Integers of(ConstSpan span) {
    return {span.data, span.length, static_cast<unsigned>(size_of(span.type))};
  }

  /// Calls `visitor` with `data`, as a pointer to integers of the right width.
  template <class Visitor>
  __device__ void visit(const Visitor& visitor) const {
    if (bytes == 4) {
      visitor(static_cast<const std::uint32_t*>(data));
    } else if (bytes == 8) {
      visitor(static_cast<const std::uint64_t*>(data));
    } else if (bytes == 2) {
      visitor(static_cast<const std::uint16_t*>(data));
    } else {
      visitor(static_cast<const std::uint8_t*>(data));
    }
  }
};

/// For a kernel that holds a tile, perhaps one of keys, and the marks behind them.
inline Shape marked_shape(const Tiling& tiling, std::size_t blocks, std::size_t key_bytes = 0) {
  return {
      .blocks = blocks,
      .threads = kTileThreads,
      .shared_bytes = tiling.tile_bytes() + tiling.mark_bytes() + (tiling.elements * key_bytes)};
}

/// Threads with consecutive packs of `T` form a pool, whose marks fill one word.
template <class T>
__device__ bool leads_pool() {
  return threadIdx.x % (kWarpSize / kLanes<T>) == 0;
}

/// Gives the leader of each pool that word. Called by the whole warp.
template <class T>
__device__ unsigned pool_marks(unsigned bits) {
#pragma unroll
  for (unsigned distance = 1; distance * kLanes<T> < kWarpSize; distance *= 2) {
    bits |= __shfl_down_sync(kFullWarp, bits, distance) << (distance * kLanes<T>);
  }
  return bits;
}

/// In shared memory. Marks that other threads set are visible after the next barrier.
class Marks {
 public:
  __device__ Marks(void* memory, const Tiling& tiling)
      : words_(static_cast<unsigned*>(memory)), word_count_(tiling.elements / kWarpSize) {}

  [[nodiscard]] __device__ unsigned word_count() const { return word_count_; }
  [[nodiscard]] __device__ unsigned& word(unsigned index) const { return words_[index]; }

  /// The marks of a pack of `T`, with its first element's in bit 0.
  template <class T>
  [[nodiscard]] __device__ unsigned of_pack(unsigned pack) const {
    const unsigned first = pack * kLanes<T>;
    return (words_[first / kWarpSize] >> (first % kWarpSize)) & ((1U << kLanes<T>)-1);
  }

  /// Called by the whole block.
  __device__ void clear() const {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < word_count_; i += kTileThreads) words_[i] = 0;
    __syncthreads();
  }

  /// The same, for the marks from `element` on.
  __device__ void clear_from(unsigned element) const {
#pragma unroll 1
    for (unsigned i = (element / kWarpSize) + threadIdx.x; i < word_count_; i += kTileThreads) {
      words_[i] &= i == element / kWarpSize ? (1U << (element % kWarpSize)) - 1 : 0;
    }
    __syncthreads();
  }

  __device__ void set(unsigned element) const {
    atomicOr(words_ + (element / kWarpSize), 1U << (element % kWarpSize));
  }

  /// Marks element `first + i` for each bit `i` of `bits`.
  __device__ void set(unsigned first, unsigned bits) const {
    const std::uint64_t shifted = std::uint64_t{bits} << (first % kWarpSize);
    unsigned* word = words_ + (first / kWarpSize);
    if (const auto low = static_cast<unsigned>(shifted)) atomicOr(word, low);
    if (const auto high = static_cast<unsigned>(shifted >> kWarpSize)) atomicOr(word + 1, high);
  }

 private:
  unsigned* words_;
  unsigned word_count_;
};

}  // namespace upsweep::detail

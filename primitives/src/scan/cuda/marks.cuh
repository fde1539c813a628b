// A bit for each element of a tile: where a scan restarts, or what a compaction keeps.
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
};

/// In shared memory. Marks that other threads set are visible after the next barrier.
class Marks {
 public:
  __device__ Marks(unsigned* words, const Tiling& tiling)
      : words_(words), word_count_(tiling.elements / kWarpSize) {}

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

  /// Marks element `i` < `count` if flag `from + i` is not zero. Called by the whole block.
  __device__ void read_flags(const Integers& flags, std::size_t from, unsigned count) const {
    clear();
    if (flags.bytes == 1) {
      read_flags(static_cast<const std::uint8_t*>(flags.data) + from, count);
    } else {
      read_flags(static_cast<const std::uint32_t*>(flags.data) + from, count);
    }
  }

 private:
  template <class Flag>
  __device__ void read_flags(const Flag* flags, unsigned count) const {
    constexpr unsigned kBatch = sizeof(Flag) == 1 ? 3 : 5;
    // All but a few flags at each end lie in aligned packs.
    const unsigned head = min(count, bytes_to_alignment(flags) / unsigned{sizeof(Flag)});
    const unsigned whole = (count - head) / kLanes<Flag>;
    const unsigned loose = threadIdx.x < head ? threadIdx.x : threadIdx.x + (whole * kLanes<Flag>);
    const Flag loose_flag = loose < count ? flags[loose] : 0;

    const auto* packs = reinterpret_cast<const uint4*>(flags + head);
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < whole; first += kBatch * kTileThreads) {
      uint4 batch[kBatch];
#pragma unroll
      for (unsigned k = 0; k < kBatch; ++k) {
        const unsigned pack = first + (k * kTileThreads);
        batch[k] = pack < whole ? __ldcs(packs + pack) : uint4{};
      }
#pragma unroll
      for (unsigned k = 0; k < kBatch; ++k) {
        set(head + ((first + (k * kTileThreads)) * kLanes<Flag>), non_zero_lanes<Flag>(batch[k]));
      }
    }
    if (loose_flag != 0) set(loose);
  }

  template <class Flag>
  __device__ static unsigned non_zero_lanes(uint4 pack) {
    const Pack<unsigned> words = unpack<unsigned>(pack);
    unsigned bits = 0;
#pragma unroll
    for (unsigned i = 0; i < words.size(); ++i) {
      if constexpr (sizeof(Flag) == 1) {
        // The product gathers the lowest bit of each byte in the top four bits.
        bits |= (__vsetne4(words[i], 0) * 0x10204080U) >> 28 << (4 * i);
      } else {
        bits |= (words[i] != 0 ? 1U : 0U) << i;
      }
    }
    return bits;
  }

  unsigned* words_;
  unsigned word_count_;
};

}  // namespace upsweep::detail

// Sixteen bytes of elements, in registers.
#pragma once

#include <cstdint>
#include <cuda/std/array>
#include <cuda/std/bit>

#include "scan/cuda/tiling.hpp"

namespace upsweep::detail {

template <class T>
inline constexpr unsigned kLanes = kPackBytes / sizeof(T);

template <class T>
using Pack = cuda::std::array<T, kLanes<T>>;

template <class T>
__device__ Pack<T> unpack(uint4 bits) {
  return cuda::std::bit_cast<Pack<T>>(bits);
}

template <class T>
__device__ uint4 reverse_lanes(uint4 bits) {
  if constexpr (sizeof(T) == 8) {
    return {bits.z, bits.w, bits.x, bits.y};
  } else {
    constexpr unsigned kBytes = sizeof(T) == 1 ? 0x0123 : sizeof(T) == 2 ? 0x1032 : 0x3210;
    return {__byte_perm(bits.w, 0, kBytes), __byte_perm(bits.z, 0, kBytes),
            __byte_perm(bits.y, 0, kBytes), __byte_perm(bits.x, 0, kBytes)};
  }
}

/// The bits in which each lane differs from the one before.
template <class T>
__device__ uint4 lane_changes(uint4 pack, T before) {
  if constexpr (sizeof(T) == 8) {
    const auto halves = cuda::std::bit_cast<uint2>(before);
    return {pack.x ^ halves.x, pack.y ^ halves.y, pack.z ^ pack.x, pack.w ^ pack.y};
  } else {
    constexpr unsigned kBits = 8 * sizeof(T);
    const auto change = [](unsigned low, unsigned word) {
      return word ^ (kBits == 32 ? low : __funnelshift_l(low, word, kBits));
    };
    return {change(unsigned{before} << (32 - kBits), pack.x), change(pack.x, pack.y),
            change(pack.y, pack.z), change(pack.z, pack.w)};
  }
}

/// A bit for each lane, from bit 0 on.
template <class T>
__device__ unsigned non_zero_lanes(uint4 pack) {
  unsigned bits = 0;
  if constexpr (sizeof(T) == 1) {
    const Pack<unsigned> words = unpack<unsigned>(pack);
#pragma unroll
    for (unsigned i = 0; i < words.size(); ++i) {
      // The product gathers the lowest bit of each byte in the top four bits.
      bits |= (__vsetne4(words[i], 0) * 0x10204080U) >> 28 << (4 * i);
    }
  } else {
    const Pack<T> lanes = unpack<T>(pack);
#pragma unroll
    for (unsigned i = 0; i < lanes.size(); ++i) bits |= (lanes[i] != 0 ? 1U : 0U) << i;
  }
  return bits;
}

/// From `address` up to the start of an aligned pack.
__device__ inline unsigned bytes_to_alignment(const void* address) {
  return -reinterpret_cast<std::uintptr_t>(address) % kPackBytes;
}

}  // namespace upsweep::detail

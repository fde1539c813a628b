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

/// From `address` up to the start of an aligned pack.
__device__ inline unsigned bytes_to_alignment(const void* address) {
  return -reinterpret_cast<std::uintptr_t>(address) % kPackBytes;
}

}  // namespace upsweep::detail

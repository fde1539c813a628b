// Bins of equal width.
#pragma once

#include <cstdint>

#include "sort/cuda/sample/block.cuh"

namespace upsweep::detail::sample {

template <class Key>
__device__ LinearMap<Key> make_linear_map(Key range, unsigned bins) {
  const std::uint32_t shift = sizeof(Key) == 4 ? 0 : max(0, bit_width(range) - 32);
  const float offsets = __uint2float_ru(static_cast<std::uint32_t>(range >> shift)) + 1.0F;
  // The margin outweighs every rounding error, so the highest offset stays inside the last bin.
  // With bins to spare the conversion saturates, and each offset from 1 on has a bin to itself.
  const float scale = __fdividef(static_cast<float>(bins) * 0x1.ffffp31F, offsets);
  return {range, shift, __float2uint_rz(scale)};
}

/// The offset's leading 32 bits, which `scale` turns into a bin.
template <class Key>
__device__ unsigned place_of(const LinearMap<Key>& map, Key offset) {
  return static_cast<std::uint32_t>(sizeof(Key) == 4 ? offset : offset >> map.shift);
}

}  // namespace upsweep::detail::sample

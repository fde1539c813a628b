// A chunk is an equal number of elements for each lane of a warp, arranged so that the warp reads
// it with the widest loads and no gaps: the lanes' first vectors, then their second, and so on.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "spmv/cuda/loops.cuh"

namespace upsweep::detail {

/// The elements in a vector: a power of two that divides a lane's share.
__host__ __device__ constexpr unsigned vector_length(unsigned per_lane, unsigned element_bytes) {
  return std::min(per_lane & -per_lane, 16 / element_bytes);
}

/// Where in a chunk the `k`-th element of a lane is.
__host__ __device__ constexpr unsigned place_in_chunk(unsigned lane, unsigned k, unsigned vector) {
  const unsigned within = k & (vector - 1);
  return ((k - within) * kWarpSize) + (lane * vector) + within;
}

/// A large matrix is read once, and should not push x out of the caches.
enum class Reuse : bool { none, likely };

/// Reads a lane's share, given its first vector.
template <Reuse kReuse, class Element, unsigned kPerLane>
__device__ void load_chunk(const Element* first, Element (&share)[kPerLane]) {
  constexpr unsigned kLength = vector_length(kPerLane, sizeof(Element));
  constexpr unsigned kBytes = kLength * sizeof(Element);
  using Vector = std::conditional_t<kBytes == 16, uint4,
                                    std::conditional_t<kBytes == 8, uint2, std::uint32_t>>;
  static_assert(sizeof(Vector) == kBytes);
  const Vector* vectors = reinterpret_cast<const Vector*>(first);
#pragma unroll
  for (unsigned i = 0; i < kPerLane / kLength; ++i) {
    const Vector* from = vectors + (i * kWarpSize);
    const Vector vector = kReuse == Reuse::none ? __ldcs(from) : __ldg(from);
    memcpy(share + (i * kLength), &vector, kBytes);
  }
}

}  // namespace upsweep::detail

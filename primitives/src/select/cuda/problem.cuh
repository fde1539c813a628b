// A selection's arrays, and the form in which its kernels compare keys.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "runtime/cuda/launch.cuh"
#include "runtime/index_writer.hpp"
#include "sort/key_order.hpp"

namespace upsweep::detail::selection {

inline constexpr unsigned kThreads = 512;
inline constexpr unsigned kWarps = kThreads / kWarpSize;
inline constexpr unsigned kBlocksPerMultiprocessor = 2;

/// What atomicAdd takes.
using Count = unsigned long long;

/// A key's code with its index. The lesser entry is the better one, and no two are equal.
template <class Key>
struct alignas(16) Entry {
  using Code = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;

  std::uint64_t index;
  Code code;

  /// Follows every key.
  __device__ static Entry last() { return {~std::uint64_t{0}, static_cast<Key>(~Key{0})}; }

  /// -1 if this entry is less than `other`, else 0: the borrow of one long subtraction. The
  /// compiler makes three times as many instructions of a 128-bit comparison.
  __device__ int borrow(const Entry& other) const {
    int result = 0;
    if constexpr (sizeof(Code) == 8) {  // NOLINT(bugprone-branch-clone): the asm differs
      asm("{ .reg .u64 t; sub.cc.u64 t, %1, %2; subc.cc.u64 t, %3, %4; subc.s32 %0, 0, 0; }"
          : "=r"(result)
          : "l"(index), "l"(other.index), "l"(code), "l"(other.code));
    } else {
      asm("{ .reg .u64 t; sub.cc.u64 t, %1, %2; subc.cc.u32 %0, %3, %4; subc.s32 %0, 0, 0; }"
          : "=r"(result)
          : "l"(index), "l"(other.index), "r"(code), "r"(other.code));
    }
    return result;
  }

  __device__ bool operator<(const Entry& other) const { return borrow(other) != 0; }

  /// For global memory. A plain copy leaves out the padding, which loads then read unwritten.
  __device__ void store_at(Entry* place) const {
    *reinterpret_cast<ulonglong2*>(place) = {index, code};
  }
};

template <class Key>
struct Problem {
  const Key* keys;
  std::size_t length;
  std::size_t k;
  KeyOrder<Key> order;
  Key* top_keys;
  IndexWriter indices;

  __device__ Entry<Key> entry(std::size_t i) const { return {i, order.encode(__ldg(keys + i))}; }

  /// Writes the outputs at `place`, if they are that long.
  __device__ void store(std::size_t place, const Entry<Key>& entry) const {
    if (place >= k) return;
    top_keys[place] = order.decode(static_cast<Key>(entry.code));
    indices.set(place, entry.index);
  }
};

}  // namespace upsweep::detail::selection

// Finds the distinct keys of a sequence that has few, and gives up early on one that has many.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cuda/std/optional>
#include <optional>
#include <vector>

#include "spmv/cuda/loops.cuh"

namespace upsweep::detail {

/// A hash set in shared or global memory. It starts as bytes of 0xff.
struct KeySet {
  /// This key is never stored: adding it makes the set overflow.
  static constexpr unsigned long long kFree = ~0ULL;
  static constexpr unsigned kSlotBits = 11;
  static constexpr unsigned kSlots = 1 << kSlotBits;

  unsigned long long slots[kSlots];
  int highest_rank;
  int overflow;

  [[nodiscard]] __host__ __device__ bool overflowed() const {
    return *static_cast<const volatile int*>(&overflow) >= 0;
  }

  __device__ void add(unsigned long long key, int limit) {
    if (key == kFree) atomicExch(&overflow, 0);
    unsigned slot = (key * 0x9e3779b97f4a7c15) >> (64 - kSlotBits);
    for (; !overflowed(); slot = (slot + 1) % kSlots) {
      unsigned long long held = *static_cast<volatile unsigned long long*>(slots + slot);
      if (held == kFree) held = atomicCAS(slots + slot, kFree, key);
      if (held == kFree && atomicAdd(&highest_rank, 1) + 1 >= limit) atomicExch(&overflow, 0);
      if (held == kFree || held == key) return;
    }
  }
};

using MaybeKey = cuda::std::optional<std::uint64_t>;

template <class KeyAt>
__global__ void distinct_kernel(std::size_t length, KeyAt key_at, int limit, KeySet* all) {
  __shared__ KeySet own;
  for (unsigned i = threadIdx.x; i < KeySet::kSlots; i += kLoopThreads)
    own.slots[i] = KeySet::kFree;
  if (threadIdx.x == 0) own.highest_rank = own.overflow = -1;
  __syncthreads();
  const std::size_t stride = std::size_t{gridDim.x} * kLoopThreads;
  // Reading the set is volatile, so the compiler would not start one key's loads before the last's.
  constexpr unsigned kInFlight = 4;
  MaybeKey latest;
  for (std::size_t i = (blockIdx.x * kLoopThreads) + threadIdx.x; i < length && !own.overflowed();
       i += kInFlight * stride) {
    MaybeKey keys[kInFlight];
#pragma unroll
    for (unsigned k = 0; k < kInFlight; ++k)
      keys[k] = key_at(std::min(i + (k * stride), length - 1));
#pragma unroll
    for (const MaybeKey& key : keys) {
      if (!key || key == latest) continue;
      own.add(*key, limit);
      latest = key;
    }
  }
  __syncthreads();
  if (own.overflowed()) {
    if (threadIdx.x == 0) all->overflow = 0;
    return;
  }
  for (unsigned i = threadIdx.x; i < KeySet::kSlots; i += kLoopThreads) {
    if (own.slots[i] != KeySet::kFree) all->add(own.slots[i], limit);
  }
}

/// The keys that `key_at(i)` gives for indices below `length`, in ascending order, or nothing if
/// there are more than `limit`, which is at most 256.
template <class KeyAt>
std::optional<std::vector<std::uint64_t>> distinct_keys(Queue& queue, std::size_t length, int limit,
                                                        KeyAt key_at) {
  Array array(queue, Type::u8, sizeof(KeySet));
  queue.fill(array.span().data, 0xff, sizeof(KeySet));
  launch(as_cuda(queue), distinct_kernel<KeyAt>, loop_shape(queue, length), length, key_at, limit,
         static_cast<KeySet*>(array.span().data));
  const KeySet set = fetch<KeySet>(queue, array).front();
  if (set.overflowed()) return std::nullopt;
  std::vector<std::uint64_t> keys;
  std::ranges::remove_copy(set.slots, std::back_inserter(keys), KeySet::kFree);
  std::ranges::sort(keys);
  return keys;
}

}  // namespace upsweep::detail

// Keys alone with few distinct values are sorted by counting each, and writing that many.
#pragma once

#include "sort/cuda/sample/copies.cuh"
#include "sort/cuda/sample/tile_sort.cuh"

namespace upsweep::detail::sample {

inline constexpr int kNoSlot = -1;

inline __device__ unsigned hash_of(std::uint64_t key) {
  return (static_cast<unsigned>(key) + (static_cast<unsigned>(key >> 32) * 0x85ebca6bU)) *
         0x9e3779b1U;
}

template <class Key, class Count>
__device__ int home_slot(const Tally<Key, Count>& tally, Key key) {
  return static_cast<int>(hash_of(key) >> (32 - tally.kSlotBits));
}

template <class Key, class Count>
__device__ int find_slot(const Tally<Key, Count>& tally, Key key) {
  if (key == 0) return tally.kSlots;
  for (int slot = home_slot(tally, key);; slot = (slot + 1) & (tally.kSlots - 1)) {
    const Key held = tally.keys[slot];
    if (held == key) return slot;
    if (held == 0) return kNoSlot;
  }
}

/// Finds or takes the key's slot; unless there are too many keys, or they crowd one place.
template <class Key, class Count>
__device__ int claim_slot(Tally<Key, Count>& tally, Key key) {
  using Word = std::conditional_t<sizeof(Key) == 4, unsigned, unsigned long long>;
  constexpr int kMaxProbes = 48;
  if (key == 0) return tally.kSlots;
  int slot = home_slot(tally, key);
#pragma unroll 1
  for (int probe = 0; probe < kMaxProbes; ++probe, slot = (slot + 1) & (tally.kSlots - 1)) {
    const Word held = atomicCAS(reinterpret_cast<Word*>(tally.keys + slot), 0, key);
    if (held == key) return slot;
    if (held == 0) return atomicAdd(&tally.distinct, 1) < tally.kMaxDistinct ? slot : kNoSlot;
  }
  return kNoSlot;
}

template <class Key, class Count>
__device__ void clear(Tally<Key, Count>& tally, unsigned first_slot, unsigned step) {
  for (unsigned slot = first_slot; slot < tally.kSlots; slot += step)
    tally.keys[slot] = tally.counts[slot] = 0;
  if (first_slot == 0) tally.distinct = tally.counts[tally.kSlots] = 0;
}

/// Counts the keys whose bits are set in `pending`. Returns false if the tally has no room.
template <class Key, int Count>
__device__ bool count_keys(Tally<Key, std::uint32_t>& tally, const Key (&keys)[Count],
                           unsigned pending) {
  for (;;) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const int slot = (pending >> i & 1) != 0 ? find_slot(tally, keys[i]) : kNoSlot;
      if (slot == kNoSlot) continue;
      atomicAdd(tally.counts + slot, 1);
      pending ^= 1U << i;
    }
    if (__syncthreads_or(pending != 0) == 0) return true;

    // Just enough new keys at a time to overflow the tally if they all differ.
    bool full = false;
    int claims = (tally.kMaxDistinct / kThreads) + 1;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if ((pending >> i & 1) != 0 && !full && claims-- > 0)
        full = claim_slot(tally, keys[i]) == kNoSlot;
    }
    if (__syncthreads_or(full) != 0) return false;
  }
}

/// A quick look, by the bits that hashes of the block's keys set. The tally must be empty, and
/// is so again if the answer is no.
template <class Key, int Count>
__device__ bool clearly_too_many(Tally<Key, std::uint32_t>& tally, const Key (&keys)[Count]) {
  static_assert(Count * kThreads >= 2 * Tally<Key, std::uint32_t>::kMaxDistinct);
  unsigned fresh = 0;
#pragma unroll
  for (const Key key : keys) {
    const unsigned bit = 1U << (hash_of(key) >> (32 - tally.kSlotBits - 5) & 31);
    fresh += (atomicOr(tally.counts + home_slot(tally, key), bit) & bit) == 0 ? 1 : 0;
  }
  atomicAdd(&tally.distinct, fresh);
  __syncthreads();
  if (__syncthreads_or(tally.distinct > tally.kMaxDistinct * 3 / 4) != 0) return true;
  clear(tally, threadIdx.x, kThreads);
  __syncthreads();
  return false;
}

/// Blocks from 1 on count their shares of the input while block 0 takes its sample. Most inputs
/// make them give up at once.
template <class Tile>
__device__ __noinline__ void tally_share() {
  using Key = typename Tile::Key;
  constexpr int kAtOnce = 64 / sizeof(Key);
  constexpr unsigned kStretch = kAtOnce * kThreads;
  auto& shared = Tile::shared();
  const unsigned block = blockIdx.x - 1;
  const unsigned blocks = gridDim.x - 1;
  const std::uint64_t length = shared.work.length;
  const Key* input = shared.work.input.keys;
  __builtin_assume(__isGlobal(input));
  clear(*shared.work.tally, (block * kThreads) + threadIdx.x, blocks * kThreads);
  clear(shared.tally, threadIdx.x, kThreads);
  __syncthreads();

  bool failed = length / blocks > 1U << 31;  // or a count could overflow
  for (std::uint64_t start = std::uint64_t{block} * kStretch; start < length && !failed;
       start += std::uint64_t{blocks} * kStretch) {
    const int own = static_cast<int>(min(length - start, std::uint64_t{kStretch}) - threadIdx.x);
    Key keys[kAtOnce];
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i)
      keys[i] = i * int{kThreads} < own ? input[start + threadIdx.x + (i * kThreads)] : 0;
    const int own_keys = max(0, (own + int{kThreads} - 1) / int{kThreads});
    failed = (start == block * kStretch && clearly_too_many(shared.tally, keys)) ||
             !count_keys(shared.tally, keys, (1U << own_keys) - 1);
  }
  if (threadIdx.x == 0) shared.work.tallied[blockIdx.x] = !failed;
}

template <class Tile>
__device__ bool all_blocks_tallied() {
  const bool* tallied = Tile::shared().work.tallied;
  bool all = true;
  for (unsigned block = threadIdx.x + 1; block < gridDim.x; block += kThreads)
    all &= tallied[block];
  return __syncthreads_and(all);
}

/// Adds the block's tally to that of all, which is marked as overfull if that fails.
template <class Tile>
__device__ __noinline__ void merge_tally() {
  const auto& own = Tile::shared().tally;
  auto& all = *Tile::shared().work.tally;
  for (unsigned step = threadIdx.x; step <= own.kSlots && blockIdx.x > 0; step += kThreads) {
    // Blocks begin at different slots, or they would queue for the same counts.
    const unsigned i = (step + (blockIdx.x * 97)) % (own.kSlots + 1);
    if (own.counts[i] == 0) continue;
    const int slot = claim_slot(all, i < own.kSlots ? own.keys[i] : 0);
    if (slot != kNoSlot) {
      atomicAdd(all.counts + slot, own.counts[i]);
    } else {
      atomicMax(&all.distinct, all.kSlots);
    }
  }
}

/// Every block sorts the distinct keys, and writes its own part of the output.
template <class Tile>
__device__ __noinline__ void write_tally() {
  using Key = typename Tile::Key;
  auto& shared = Tile::shared();
  auto& tally = *shared.work.tally;
  if (threadIdx.x == 0) {
    shared.keys[0] = 0;
    shared.reserved[0] = 1;
  }
  __syncthreads();
#pragma unroll
  for (unsigned i = 0; i < tally.kSlots; i += kThreads) {
    const Key key = tally.keys[i + threadIdx.x];
    if (key != 0) shared.keys[atomicAdd(shared.reserved, 1)] = key;
  }
  __syncthreads();
  const unsigned distinct = shared.reserved[0];
  sort_tile<Tile>(distinct, false);

  auto* ends = reinterpret_cast<std::uint64_t*>(shared.counters);
  static_assert((decltype(shared.tally)::kMaxDistinct + 1) * sizeof *ends <=
                sizeof shared.counters);
  std::uint64_t passed = 0;
  for (unsigned i = threadIdx.x; i - threadIdx.x < distinct; i += kThreads) {
    std::uint64_t count = 0;
    if (i < distinct) {
      shared.keys[i] = shared.work.order.decode(shared.base + shared.keys[i]);
      count = tally.counts[find_slot(tally, shared.keys[i])];
    }
    std::uint64_t total;
    const std::uint64_t end = passed + sum_before<Tile>(count, total) + count;
    if (i < distinct) ends[i] = end;
    passed += total;
    __syncthreads();
  }

  // Parts are short and interleaved, so that the blocks write near one another.
  const std::uint64_t part = shared.work.tile_length;
  unsigned key = 0;
  for (std::uint64_t at = blockIdx.x * part; at < shared.work.length;
       at += (gridDim.x - 1) * part) {
    const std::uint64_t part_end = min(at + part, shared.work.length);
    for (unsigned step = tally.kMaxDistinct; step > 0; step /= 2) {
      if (key + step < distinct && ends[key + step - 1] <= at) key += step;
    }
    for (; at < part_end; key += ends[key] <= at ? 1 : 0) {
      const auto length = static_cast<unsigned>(min(ends[key], part_end) - at);
      store(shared.work.output.keys + at, length,
            [value = shared.keys[key]](unsigned) { return value; });
      at += length;
    }
  }
}

}  // namespace upsweep::detail::sample

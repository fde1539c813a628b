// Keys alone with few distinct values are sorted by counting each, and writing that many.
#pragma once

#include "runtime/cuda/prefetch.cuh"
#include "sort/cuda/sample/copies.cuh"
#include "sort/cuda/sample/tile_sort.cuh"

namespace upsweep::detail::sample {

inline __device__ unsigned hash_of(std::uint64_t key) {
  return (static_cast<unsigned>(key) + (static_cast<unsigned>(key >> 32) * 0x85ebca6bU)) *
         0x9e3779b1U;
}

/// Searches go on from here, and never wrap around.
inline __device__ int home_slot(std::uint64_t key) {
  return static_cast<int>(__umulhi(hash_of(key), kTallySlots - kMaxProbes));
}

/// Adds `amount`, which may be 0, to the count of each lane's key. Returns false if there are too
/// many keys, or they crowd one place. The whole warp calls this.
template <class Key, class Count>
__device__ bool add_to_tally(Tally<Key, Count>& tally, Key key, unsigned amount) {
  using Entry = std::conditional_t<sizeof(Key) == 4, unsigned, unsigned long long>;
  int slot = key == 0 ? kTallySlots : home_slot(key);
  bool searching = amount > 0 && key != 0;
  bool fits = true;
#pragma unroll 1
  for (unsigned probe = 0; probe < kMaxProbes && __any_sync(kFullWarp, searching); ++probe) {
    if (!searching) continue;
    auto* entry = reinterpret_cast<Entry*>(tally.keys + slot);
    // In device memory most blocks come second, and reads need not queue.
    Entry held = sizeof(Count) == 4 ? 0 : __ldcg(entry);
    if (held == 0) held = atomicCAS(entry, 0, key);
    if (held == 0) fits = atomicAdd(&tally.distinct, 1) < kMaxDistinct;
    searching = held != 0 && held != key;
    if (searching) ++slot;
  }
  if (amount > 0) atomicAdd(tally.counts + slot, amount);
  return fits && !searching;
}

template <class Key, class Count>
__device__ void clear(Tally<Key, Count>& tally, unsigned first, unsigned step) {
  auto* vectors = reinterpret_cast<uint4*>(&tally);
  for (unsigned i = first; i < sizeof tally / sizeof *vectors; i += step) vectors[i] = {};
}

/// Counts those of the keys in `pending` that are at or near their home slots, as nearly all come
/// to be, and returns the others.
template <class Key, int Count>
__device__ unsigned count_known(Tally<Key, std::uint32_t>& tally, const Key (&keys)[Count],
                                unsigned pending) {
  unsigned slots[Count];
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    unsigned slot = home_slot(keys[i]);
    Key held = tally.keys[slot];
    if (held != keys[i]) held = tally.keys[++slot];
    if (held != keys[i]) held = tally.keys[++slot];
    slots[i] = keys[i] == 0 ? kTallySlots : held == keys[i] ? slot : kTallySlots + 1;
  }
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    const unsigned slot = (pending >> i & 1) != 0 ? slots[i] : kTallySlots + 1;
    atomicAdd(tally.counts + slot, 1);
    if (slot <= kTallySlots) pending ^= 1U << i;
  }
  return pending;
}

/// Counts the `keys`, read from `from` in steps of a block. Returns false if the tally has no room.
template <class Key, int Count>
__device__ bool count_keys(Tally<Key, std::uint32_t>& tally, const Key (&keys)[Count],
                           const Key* from, unsigned pending) {
  for (;;) {
    pending = count_known(tally, keys, pending);
    if (!block_any(pending != 0)) return true;
    // A few new keys at a time, since the others are likely to be the same.
    bool full = false;
#pragma unroll 1
    for (int claims = 0; claims < 3 && __any_sync(kFullWarp, pending != 0); ++claims) {
      const Key key = pending != 0 ? from[(__ffs(pending) - 1) * kThreads] : 0;
      full |= !add_to_tally(tally, key, pending != 0 ? 1 : 0);
      pending &= pending - 1;
    }
    if (!block_any(full | (pending != 0))) return true;
    if (block_any(full)) return false;
  }
}

/// A quick look, by the bits that the hashes of some of the block's keys set.
template <class Tile>
__device__ bool clearly_too_many(const typename Tile::Key* keys) {
  constexpr unsigned kLooked = 2 * kMaxDistinct;
  std::uint32_t* bits = Tile::shared().counters;
  unsigned hashes[kLooked / kThreads];
#pragma unroll
  for (unsigned i = 0; i < std::size(hashes); ++i)
    hashes[i] = hash_of(keys[threadIdx.x + (i * kThreads)]);
  bits[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (const unsigned hash : hashes) atomicOr(bits + (hash >> 23), 1U << (hash >> 18 & 31));
  __syncthreads();
  std::uint32_t set;
  sum_before<Tile>(static_cast<std::uint32_t>(__popc(bits[threadIdx.x])), set);
  return set > kMaxDistinct * 3 / 4;
}

template <class Tile>
__device__ bool count_share(unsigned block, unsigned blocks) {
  using Key = typename Tile::Key;
  constexpr int kAtOnce = 64 / sizeof(Key);
  constexpr unsigned kStretch = kAtOnce * kThreads;
  auto& shared = Tile::shared();
  const std::uint64_t length = shared.work.length;
  const Key* input = shared.work.input.keys;
  if (length > std::uint64_t{blocks} << 31) return false;  // a count could overflow
  clear(*shared.work.tally, (block * kThreads) + threadIdx.x, blocks * kThreads);
  clear(Tile::tally(), threadIdx.x, kThreads);
  __syncthreads();

  const std::uint64_t step = std::uint64_t{blocks} * kStretch;
  for (std::uint64_t start = std::uint64_t{block} * kStretch; start < length; start += step) {
    if (threadIdx.x == 0 && start + step + kStretch <= length)
      prefetch(input, (start + step) * sizeof(Key), kStretch * sizeof(Key));
    // The last stretch overlaps the one before, whose keys it does not count again.
    const std::uint64_t begin = min(start, length - kStretch);
    const auto counted =
        static_cast<unsigned>(start - begin + kThreads - 1 - threadIdx.x) / kThreads;
    const Key* from = input + begin + threadIdx.x;
    Key keys[kAtOnce];
#pragma unroll
    for (int i = 0; i < kAtOnce; ++i) keys[i] = from[i * kThreads];
    if (!count_keys(Tile::tally(), keys, from, (1U << kAtOnce) - (1U << counted))) return false;
  }
  return true;
}

/// Blocks from 1 on count their shares of the input while block 0 takes its sample. Most inputs
/// make them give up at once.
template <class Tile>
__device__ __noinline__ void tally_share() {
  const auto& work = Tile::shared().work;
  const std::uint64_t own =
      min(std::uint64_t{blockIdx.x} * work.tile_length, work.length - Tile::kCapacity);
  const bool tallied = !clearly_too_many<Tile>(work.input.keys + own) &&
                       count_share<Tile>(blockIdx.x - 1, gridDim.x - 1);
  if (threadIdx.x == 0) work.tallied[blockIdx.x] = tallied;
  __syncthreads();
}

template <class Tile>
__device__ bool all_blocks_tallied() {
  const bool* tallied = Tile::shared().work.tallied;
  bool all = true;
  for (unsigned block = threadIdx.x + 1; block < gridDim.x; block += kThreads)
    all &= tallied[block];
  return !block_any(!all);
}

/// Adds the block's tally to that of all, which is marked as overfull if that fails.
template <class Tile>
__device__ __noinline__ void merge_tally() {
  if (blockIdx.x == 0) return;
  const auto& own = Tile::tally();
  auto& all = *Tile::shared().work.tally;
  unsigned used = 0;
#pragma unroll
  for (unsigned i = 0; i < kTallySlots / kThreads; ++i)
    used |= own.counts[threadIdx.x + (i * kThreads)] > 0 ? 1U << i : 0;
  if (threadIdx.x == 0) atomicAdd(all.counts + kTallySlots, own.counts[kTallySlots]);
  for (; __any_sync(kFullWarp, used != 0); used &= used - 1) {
    const unsigned i = threadIdx.x + (max(__ffs(used) - 1, 0) * kThreads);
    if (!add_to_tally(all, own.keys[i], used != 0 ? own.counts[i] : 0))
      atomicMax(&all.distinct, kTallySlots);
  }
}

/// Sorts the distinct keys into the shared ones, and returns their number. `ends` gets the end of
/// each in the output.
template <class Tile>
__device__ unsigned sort_tally(std::uint64_t* ends) {
  using Key = typename Tile::Key;
  auto& shared = Tile::shared();
  const auto& tally = *shared.work.tally;
  Key slots[kTallySlots / kThreads];
  unsigned own = 0;
#pragma unroll
  for (unsigned i = 0; i < std::size(slots); ++i) {
    slots[i] = tally.keys[threadIdx.x + (i * kThreads)];
    own += slots[i] != 0 ? 1 : 0;
  }
  unsigned distinct;
  unsigned place = sum_before<Tile>(own, distinct);
#pragma unroll
  for (const Key key : slots) {
    if (key != 0) shared.keys[place++] = key;
  }
  if (threadIdx.x == 0) shared.keys[distinct] = 0;
  ++distinct;
  __syncthreads();
  sort_tile<Tile>(distinct, false);

  constexpr unsigned kPerThread = (kMaxDistinct / kThreads) + 1;
  static_assert(kPerThread * kThreads * sizeof *ends <= sizeof shared.counters);
  Key keys[kPerThread];
  std::uint64_t counts[kPerThread];
  std::uint64_t own_count = 0;
#pragma unroll
  for (unsigned k = 0; k < kPerThread; ++k) {
    const unsigned i = (threadIdx.x * kPerThread) + k;
    keys[k] = SortedKeys<Tile>()(min(i, distinct - 1));
    unsigned slot = keys[k] == 0 ? kTallySlots : home_slot(keys[k]);
    while (keys[k] != 0 && tally.keys[slot] != keys[k]) ++slot;
    own_count += counts[k] = i < distinct ? tally.counts[slot] : 0;
  }
  std::uint64_t end = sum_before<Tile>(own_count);
#pragma unroll
  for (unsigned k = 0; k < kPerThread; ++k) {
    shared.keys[(threadIdx.x * kPerThread) + k] = keys[k];
    ends[(threadIdx.x * kPerThread) + k] = end += counts[k];
  }
  __syncthreads();
  return distinct;
}

/// Every block sorts the distinct keys, and writes its own part of the output.
template <class Tile>
__device__ __noinline__ void write_tally() {
  auto& shared = Tile::shared();
  auto* ends = reinterpret_cast<std::uint64_t*>(shared.counters);
  const unsigned distinct = sort_tally<Tile>(ends);

  // Parts are short and interleaved, so that the blocks write near one another.
  const std::uint64_t part = shared.work.tile_length;
  unsigned key = 0;
  for (std::uint64_t at = blockIdx.x * part; at < shared.work.length;
       at += (gridDim.x - 1) * part) {
    const std::uint64_t part_end = min(at + part, shared.work.length);
    key = first_failing(key, distinct, [&](unsigned i) { return ends[i] <= at; });
    for (; at < part_end; key += ends[key] <= at ? 1 : 0) {
      const auto length = static_cast<unsigned>(min(ends[key], part_end) - at);
      fill(shared.work.output.keys + at, length, shared.keys[key]);
      at += length;
    }
  }
}

}  // namespace upsweep::detail::sample

// Selects and sorts in one launch that reads the input once. The best keys of a sample become
// splitters; the few keys that precede the last splitter go to buckets; and the buckets that reach
// into the first k places are ranked. If they hold too few keys or overflow, radix_select steps in.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/thread/thread_search.cuh>

#include "scan/cuda/pack.cuh"
#include "select/cuda/geometry.hpp"
#include "select/cuda/radix_select.cuh"
#include "select/cuda/rank.cuh"

namespace upsweep::detail::selection {

static_assert(kMaxBuckets <= kThreads, "a thread looks after one bucket");

/// Of the entries offered to a bucket, with or without room. Atomics on one cache line take turns.
struct alignas(128) BucketCount {
  Count offered;
};

template <class Key>
struct SampledScratch {
  /// kMaxGroups.
  Entry<Key>* group_bests;
  /// kMaxBuckets each.
  Entry<Key>* splitters;
  BucketCount* counts;
  /// The buckets, which together have room for at least k entries.
  Entry<Key>* entries;
};

/// A block finds the best entry of a group. The sample is dealt in rows of one key for each group,
/// and each row starts at a random group, so that no period in the input favours one.
template <class Key>
__device__ void find_group_bests(const Problem<Key>& problem, const Geometry& geometry,
                                 Entry<Key>* bests) {
  using BlockReduce = cub::BlockReduce<Entry<Key>, kThreads>;
  __shared__ typename BlockReduce::TempStorage storage;
  const auto better = [](const Entry<Key>& a, const Entry<Key>& b) { return b < a ? b : a; };
  const unsigned groups = geometry.groups;
  for (unsigned group = blockIdx.x; group < groups; group += gridDim.x) {
    Entry<Key> best = Entry<Key>::last();
    for (unsigned row = threadIdx.x; row * groups < geometry.sample_size; row += kThreads) {
      const unsigned turned = group + geometry.sample.random_below(groups, ~row);
      const unsigned i = (row * groups) + (turned < groups ? turned : turned - groups);
      if (i < geometry.sample_size) best = better(best, problem.entry(geometry.sample.position(i)));
    }
    best = BlockReduce(storage).Reduce(best, better);
    if (threadIdx.x == 0) best.store_at(bests + group);
    __syncthreads();
  }
}

/// The packs that a thread has in flight. They hold at most 32 keys.
template <class Key>
inline constexpr unsigned kBatchPacks = sizeof(Key) == 1 ? 2 : 4;

/// One bit for each key of a batch, set if its code is at most `limit`.
template <class Key>
__device__ unsigned hits_in(const uint4 (&batch)[kBatchPacks<Key>], KeyOrder<Key> order,
                            typename Entry<Key>::Code limit) {
  constexpr unsigned kKeys = kBatchPacks<Key> * kLanes<Key>;
  const auto code = [&](unsigned i) -> decltype(limit) {
    return order.encode(unpack<Key>(batch[i / kLanes<Key>])[i % kLanes<Key>]);
  };
  // Few batches have a hit, and the least code costs less than the bits do.
  auto least = code(0);
#pragma unroll
  for (unsigned i = 1; i < kKeys; ++i) least = min(least, code(i));
  if (least > limit) return 0;
  unsigned hits = 0;
#pragma unroll
  for (unsigned i = 0; i < kKeys; ++i) hits |= code(i) <= limit ? 1U << i : 0;
  return hits;
}

/// The grid calls `offer(i)` for every key that does not follow `cutoff`, and for a few others.
template <class Key, class Offer>
__device__ void filter(const Problem<Key>& problem, const Entry<Key>& cutoff, const Offer& offer) {
  constexpr unsigned kRowKeys = kThreads * kLanes<Key>;
  constexpr unsigned kTileKeys = kBatchPacks<Key> * kRowKeys;
  // The keys before the first aligned pack and after the last whole tile are all offered.
  const unsigned head = -reinterpret_cast<std::uintptr_t>(problem.keys) % kPackBytes / sizeof(Key);
  const std::size_t tail = head + ((problem.length - head) / kTileKeys * kTileKeys);
  const unsigned thread = (blockIdx.x * kThreads) + threadIdx.x;
  if (thread < head) offer(thread);
  for (std::size_t i = tail + thread; i < problem.length; i += gridDim.x * kThreads) offer(i);

  for (std::size_t start = head + (blockIdx.x * kTileKeys) + (warp_id() * kWarpSize * kLanes<Key>);
       start < tail; start += gridDim.x * kTileKeys) {
    // Lanes that made an offer would otherwise stay apart from the rest, and load by themselves.
    __syncwarp();
    const std::size_t first = start + (lane_id() * kLanes<Key>);
    // Past the cutoff's index, the keys that equal it have lost.
    const bool ties_lose = start > cutoff.index;
    if (ties_lose && cutoff.code == 0) break;

    // Streaming loads leave the cache's dirty lines where they are.
    const auto* packs = reinterpret_cast<const uint4*>(problem.keys + first);
    uint4 batch[kBatchPacks<Key>];
#pragma unroll
    for (unsigned j = 0; j < kBatchPacks<Key>; ++j) batch[j] = __ldcs(packs + (j * kThreads));
    for (unsigned hits = hits_in(batch, problem.order, cutoff.code - (ties_lose ? 1 : 0));
         hits != 0; hits &= hits - 1) {
      const unsigned hit = cuda::std::countr_zero(hits);
      offer(first + (hit / kLanes<Key> * kRowKeys) + (hit % kLanes<Key>));
    }
  }
}

template <class Key>
__device__ void fill_buckets(const Problem<Key>& problem, const Geometry& geometry,
                             const SampledScratch<Key>& scratch) {
  __shared__ Entry<Key> splitters[kMaxBuckets];
  if (const unsigned bucket = threadIdx.x; bucket < geometry.buckets) {
    splitters[bucket] = bucket < geometry.groups ? scratch.splitters[bucket] : Entry<Key>::last();
  }
  __syncthreads();
  const Entry<Key> cutoff = splitters[geometry.buckets - 1];
  filter(problem, cutoff, [&](std::size_t i) {
    const Entry<Key> entry = problem.entry(i);
    if (cutoff < entry) return;
    const unsigned bucket = cub::LowerBound(splitters, geometry.buckets - 1, entry);
    const Count slot = atomicAdd(&scratch.counts[bucket].offered, Count{1});
    if (slot < geometry.bucket_capacity) {
      entry.store_at(scratch.entries + (bucket * geometry.bucket_capacity) + slot);
    }
  });
}

/// Writes the outputs from the buckets. If those do not hold the k best keys, returns false in
/// every block.
template <class Key>
__device__ bool rank_buckets(const Problem<Key>& problem, const Geometry& geometry,
                             const SampledScratch<Key>& scratch, RankStorage<Key>& storage) {
  __shared__ CountScan::TempStorage scan;
  // Where each bucket starts in the output, and among the blocks' tasks.
  __shared__ unsigned places[kMaxBuckets + 1];
  __shared__ unsigned tasks[kMaxBuckets + 1];

  const Count offered = threadIdx.x < geometry.buckets ? scratch.counts[threadIdx.x].offered : 0;
  const auto count = static_cast<unsigned>(min(offered, Count{geometry.bucket_capacity}));
  // Both sums in one scan, with the tasks in the upper half.
  Count ends = (Count{ceil_div(count, kRankedTogether)} << 32) | count;
  CountScan(scan).InclusiveSum(ends, ends);
  if (threadIdx.x == 0) places[0] = tasks[0] = 0;
  places[threadIdx.x + 1] = static_cast<unsigned>(ends);
  tasks[threadIdx.x + 1] = static_cast<unsigned>(ends >> 32);
  const bool is_needed = static_cast<unsigned>(ends) - count < problem.k;
  if (__syncthreads_or(is_needed && offered > count) != 0) return false;
  if (places[geometry.buckets] < problem.k) return false;

  for (unsigned task = blockIdx.x; task < tasks[geometry.buckets]; task += gridDim.x) {
    const unsigned bucket = cub::UpperBound(tasks + 1, geometry.buckets, task);
    const unsigned place = places[bucket];
    if (place >= problem.k) break;
    const Entry<Key>* entries = scratch.entries + (bucket * geometry.bucket_capacity);
    rank_entries(
        storage, [&](unsigned i) { return entries[i]; }, places[bucket + 1] - place,
        (task - tasks[bucket]) * kRankedTogether,
        [&](unsigned rank, const Entry<Key>& entry) { problem.store(place + rank, entry); });
  }
  return true;
}

template <class Key>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    select_by_sample(Problem<Key> problem, Geometry geometry, SampledScratch<Key> scratch,
                     RadixScratch radix_scratch) {
  __shared__ RankStorage<Key> storage;
  const auto grid = cooperative_groups::this_grid();

  if (blockIdx.x == 0 && threadIdx.x < geometry.buckets) scratch.counts[threadIdx.x] = {};
  find_group_bests(problem, geometry, scratch.group_bests);
  grid.sync();
  rank_list(
      storage, [&](unsigned i) { return scratch.group_bests[i]; }, geometry.groups,
      [&](unsigned rank, const Entry<Key>& entry) {
        if (rank < geometry.buckets) entry.store_at(scratch.splitters + rank);
      });
  grid.sync();
  fill_buckets(problem, geometry, scratch);
  grid.sync();
  if (rank_buckets(problem, geometry, scratch, storage)) return;

  radix_select(problem, radix_scratch, [&](Count place, const Entry<Key>& entry) {
    entry.store_at(scratch.entries + place);
  });
  grid.sync();
  rank_list(
      storage, [&](unsigned i) { return scratch.entries[i]; }, static_cast<unsigned>(problem.k),
      [&](unsigned rank, const Entry<Key>& entry) { problem.store(rank, entry); });
}

}  // namespace upsweep::detail::selection

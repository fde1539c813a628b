// The second phase of a level: groups each tile by bin, and writes it back whole.
#pragma once

#include "sort/cuda/sample/classifier.cuh"
#include "sort/cuda/sample/feed.cuh"
#include "sort/cuda/sample/settle.cuh"

namespace upsweep::detail::sample {

/// Notes where the thread's bin ends in the tile at hand, and adds to the bin's total.
template <class Tile>
__device__ void record_bin(unsigned end, unsigned count) {
  auto& shared = Tile::shared();
  const auto& memory = shared.work.levels[shared.level];
  std::uint16_t* ends = memory.table + (std::size_t{shared.tasks[0].own_row} * kMaxBins);
  unsigned long long* totals = memory.totals + (shared.tasks[0].subject * kMaxBins);
  __builtin_assume(__isGlobal(ends));
  __builtin_assume(__isGlobal(totals));
  if (threadIdx.x < round_up(shared.classifier.bins, kWarpSize))
    ends[threadIdx.x] = static_cast<std::uint16_t>(end);
  if (count > 0) atomicAdd(totals + threadIdx.x, count);
}

/// Groups the shared keys by bin, in no order inside a bin. Keys in constant bins are only
/// counted; returns how many others there are.
template <class Tile>
__device__ unsigned group_keys(unsigned length) {
  auto& shared = Tile::shared();
  const Share<Tile> share(length);
  Halves<Tile::kItems> bins;
  classify(share, [&](int i, unsigned bin) {
    bins.set(i, bin);
    share.count(i, bin);
  });
  __syncthreads();

  const unsigned count = shared.counters[threadIdx.x];
  const unsigned own = is_constant(shared.classifier, threadIdx.x) ? 0 : count;
  unsigned kept;
  const unsigned start = sum_before<Tile>(own, kept);
  shared.counters[threadIdx.x] = start;
  record_bin<Tile>(start + own, count);
  if (kept == 0) return 0;
  typename Tile::Key keys[Tile::kItems] = {};
  share.for_each([&](int i) { keys[i] = shared.keys[share.position(i)]; });
  __syncthreads();

  if (kept == length) {
    share.place([&](int i) { return bins[i]; },
                [&](int i, unsigned to) { shared.keys[to] = keys[i]; });
  } else {
    share.for_each([&](int i) {
      const unsigned bin = bins[i];
      if (share.has(i) && !is_constant(shared.classifier, bin)) {
        shared.keys[atomicAdd(shared.counters + bin, 1)] = keys[i];
      }
    });
  }
  __syncthreads();
  return kept;
}

/// Leaves the shared keys where they are, and lists them in `words` by bin and then by position.
template <class Tile>
__device__ void group_pairs(unsigned length) {
  auto& shared = Tile::shared();
  const Share<Tile> share(length);
  const unsigned bins = shared.classifier.bins;
  const unsigned row = cleared_row(shared.counters, kMaxBins, bins);
  unsigned entries[Tile::kItems] = {};
  classify(share, [&](int i, unsigned bin) {
    entries[i] = bin;
    share.count(i, row + bin);
  });
  __syncthreads();
  unsigned count;
  const unsigned end = counts_to_positions<Tile>(shared.counters, kMaxBins, bins, count);
  record_bin<Tile>(end, count);
  if (__syncthreads_or(count == length) != 0) {
    // One bin has them all, as happens throughout ordered input.
    share.for_each([&](int i) { shared.words[share.position(i)] = share.position(i); });
    __syncthreads();
    return;
  }
  share.place([&](int i) { return row + entries[i]; },
              [&](int i, unsigned to) { entries[i] = __byte_perm(to, entries[i], 0x5410); });
  __syncthreads();  // the words take the counters' place
  share.for_each([&](int i) {
    if (share.has(i))
      shared.words[entries[i] & 0xffffU] = (entries[i] & ~0xffffU) | share.position(i);
  });
  __syncthreads();
  // Already in order if the counters served each warp's lanes in turn; see sort_by_digit.
  ensure_ascending<Tile>(shared.words, length);
}

template <class Tile>
__device__ __noinline__ void partition_keys() {
  auto& shared = Tile::shared();
  const Task& task = shared.tasks[0];
  if constexpr (Tile::kPairs) {
    group_pairs<Tile>(task.length);
    store(shared.phase.to.keys + task.destination, task.length,
          [&](unsigned i) { return shared.keys[shared.words[i] & 0xffffU]; });
  } else {
    const unsigned kept = group_keys<Tile>(task.length);
    store(shared.phase.to.keys + task.destination, kept,
          [&](unsigned i) { return shared.keys[i]; });
  }
}

template <class Tile>
__device__ __noinline__ void partition_values() {
  auto& shared = Tile::shared();
  store(shared.phase.to.values + shared.tasks[0].destination, shared.tasks[0].length,
        [&](unsigned i) { return shared.values[shared.words[i] & 0xffffU]; });
}

template <class Tile>
__device__ __noinline__ void partition_tiles() {
  auto& shared = Tile::shared();
  if (threadIdx.x == 0) {
    const auto& work = shared.work;
    const Level level = shared.level;
    RoundCounts& counts = work.counts[shared.round % 2];
    // A coarse split can write over what it reads, since each tile stays where it is.
    shared.phase = {
        .tasks = work.levels[level].tiles,
        .forward_count = counts.tiles[level],
        .count = counts.tiles[level],
        .taken = &counts.tiles_taken[level],
        .from = {shared.round == 0 ? work.input : work.output.to_read(), work.output.to_read()},
        .from_table = work.levels[kCoarse].table,
        .to = level == kCoarse ? work.output : work.spare};
  }
  work_through<Tile, true>([] {
    partition_keys<Tile>();
    if constexpr (Tile::kPairs) {
      fetch_values<Tile>();
      partition_values<Tile>();
    }
  });
}

}  // namespace upsweep::detail::sample

// The second phase of a level: groups each tile by bin, and writes it back whole.
#pragma once

#include "sort/cuda/sample/classifier.cuh"
#include "sort/cuda/sample/feed.cuh"
#include "sort/cuda/sample/settle.cuh"

namespace upsweep::detail::sample {

/// Notes where the thread's bin ends in the tile at hand, and adds to the bin's total.
template <class Tile>
__device__ void record(Bin bin) {
  auto& shared = Tile::shared();
  std::uint16_t* ends = shared.phase.to_table + (std::size_t{shared.tasks[0].own_row} * kMaxBins);
  if (threadIdx.x < round_up(shared.classifier.bins, kWarpSize))
    ends[threadIdx.x] = static_cast<std::uint16_t>(bin.end);
  if (bin.count == 0 || shared.phase.totals.is_null()) return;
  unsigned long long* totals = shared.phase.totals + (shared.tasks[0].subject * kMaxBins);
  atomicAdd(totals + threadIdx.x, bin.count);
}

/// Groups the shared keys by bin, in no order inside a bin. Keys in constant bins come last, since
/// they are only counted; returns how many others there are. The counters must be zero.
template <class Tile>
__device__ __noinline__ unsigned group_keys(unsigned length) {
  using Key = typename Tile::Key;
  // Lanes have their own counters for each bin, so that they seldom meet in a bank.
  constexpr unsigned kPerBin = kCounters / kMaxBins;
  auto& shared = Tile::shared();
  const Share<Tile> share(length);
  Halves<Tile::kItems> counters;
  classify(share, [&](int i, unsigned bin) {
    const unsigned counter = (4 * kPerBin * bin) + (4 * (lane_id() % kPerBin));
    counters.set(i, counter);
    add_to<Tile>(or_idle(share, i, counter), 1);
  });
  __syncthreads();

  // Threads begin at different quarters of their bins, again because of the banks.
  unsigned counts[kPerBin];
  const auto for_quarters = [&](auto body) {
    auto* home = reinterpret_cast<uint4*>(shared.counters + (threadIdx.x * kPerBin));
#pragma unroll
    for (unsigned k = 0; k < 4; ++k) body(home[k ^ (threadIdx.x / 2 % 4)], counts + (4 * k));
  };
  for_quarters([](uint4 quarter, unsigned* own) { memcpy(own, &quarter, sizeof quarter); });
  const unsigned count = sum_of(counts);
  const bool constant = is_constant(shared.classifier, threadIdx.x);
  unsigned totals;
  const unsigned before = sum_before<Tile>(constant ? count << 16 : count, totals);
  const unsigned kept = totals & 0xffffU;
  record<Tile>({count, (before & 0xffffU) + (constant ? 0 : count)});
  if (kept == 0) return 0;
  counts_to_places<Key>(counts, constant ? kept + (before >> 16) : before & 0xffffU);
  for_quarters([](uint4& quarter, unsigned* own) { quarter = {own[0], own[1], own[2], own[3]}; });
  Key keys[Tile::kItems] = {};
  share.for_each([&](int i) { keys[i] = shared.keys[share.position(i)]; });
  __syncthreads();

  draw_places<Key, false>(
      share, [&](int i) { return counters[i]; },
      [&](int i, unsigned place) {
        if (share.has(i)) at_byte(shared.keys, place) = keys[i];
      });
  __syncthreads();
  return kept;
}

/// Leaves the shared keys where they are, and lists them in the words by bin and then by position.
template <class Tile>
__device__ __noinline__ void group_pairs(unsigned length) {
  const Share<Tile> share(length);
  Word words[Tile::kItems] = {};
  classify(share,
           [&](int i, unsigned bin) { words[i] = (bin << kOriginBits) + share.position(i); });
  record<Tile>(group_by_digit(share, words, kOriginBits, Tile::shared().classifier.bins));
  const auto itself = [](Word word) { return word; };
  if (!ascends<Tile>(length, itself)) repair<Tile>(length, itself);
}

/// Does the task at hand, whose keys have arrived.
template <class Tile>
__device__ void partition_tile() {
  auto& shared = Tile::shared();
  const Task& task = shared.tasks[0];
  if constexpr (Tile::kPairs) {
    group_pairs<Tile>(task.length);
    store_by_words<Tile>(shared.phase.to.keys + task.destination, task.length);
    fetch_values<Tile>();
    store_by_words<Tile>(shared.phase.to.values + task.destination, task.length);
  } else {
    const unsigned kept = group_keys<Tile>(task.length);
    store_in_order<Tile>(shared.phase.to.keys + task.destination, kept);
  }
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
        .tasks = work.levels[level].tiles.get(),
        .forward_count = counts.tiles[level],
        .count = counts.tiles[level],
        .taken = &counts.tiles_taken[level],
        .from = {shared.round == 0 ? work.input : work.output.to_read(), work.output.to_read()},
        .from_table = work.levels[kCoarse].table.get(),
        .to = level == kCoarse ? work.output : work.spare,
        .classifiers = work.levels[level].classifiers,
        .to_table = work.levels[level].table,
        .totals = work.levels[level].totals};
  }
  work_through<Tile>([] { partition_tile<Tile>(); });
}

}  // namespace upsweep::detail::sample

// A stripe is one bin of a coarse split. Its keys are a run in each tile of that split.
#pragma once

#include "sort/cuda/sample/gather.cuh"
#include "sort/cuda/sample/places.hpp"

namespace upsweep::detail::sample {

/// No input can be built to defeat the samples of every round. The result is the same.
template <class Tile>
__device__ unsigned sample_seed() {
  return Tile::shared().round == 0 ? 0 : scramble(static_cast<unsigned>(clock()));
}

template <class Tile>
__device__ const Split& parent_of(const Split& stripe) {
  return Tile::shared().work.levels[kCoarse].splits[Tile::shared().round % 2][stripe.parent];
}

/// Lists the stripes of the shared split, which is the coarse one `id`.
template <class Tile>
__device__ __noinline__ void list_stripes(unsigned id) {
  auto& shared = Tile::shared();
  const auto& work = shared.work;
  const unsigned bins = shared.classifier.bins;
  if (threadIdx.x == 0) {
    RoundCounts& counts = work.counts[shared.round % 2];
    const auto slots = tile_at<Tile>(shared.split.length) + bins;
    const unsigned first_split = atomicAdd(&counts.splits[kFine], bins);
    shared.reserved[1] = atomicAdd(&counts.tiles[kFine], slots);
    shared.reserved[0] = first_split;
  }
  __syncthreads();
  if (threadIdx.x >= bins) return;
  work.levels[kFine].splits[shared.round % 2][shared.reserved[0] + threadIdx.x] = {
      .first_tile = shared.reserved[1], .parent = id, .parent_bin = threadIdx.x};
}

/// Gives the shared split, a stripe as listed, its range and its share of the tiles that its parent
/// reserved, and returns their number. Neighbouring stripes get neighbouring tiles, so that their
/// reads meet in the cache. Ends with a barrier.
template <class Tile>
__device__ __noinline__ unsigned locate_stripe() {
  const auto& work = Tile::shared().work;
  Split stripe = Tile::shared().split;
  const unsigned long long* totals = work.levels[kCoarse].totals + (stripe.parent * kMaxBins);
  stripe.begin = parent_of<Tile>(stripe).begin;
  stripe.length = totals[stripe.parent_bin];
  std::uint64_t before;
  sum_before<Tile>(std::uint64_t{threadIdx.x < stripe.parent_bin ? totals[threadIdx.x] : 0},
                   before);
  stripe.begin += before;
  const auto first = tile_at<Tile>(before);
  stripe.first_tile += first + stripe.parent_bin;
  if (threadIdx.x == 0) Tile::shared().split = stripe;
  __syncthreads();
  return tile_at<Tile>(before + stripe.length) + 1 - first;
}

/// Goes through the runs of the shared split, a stripe: tells each tile which of them it takes, and
/// takes up to `wanted` keys, from each run by its length. Returns their number.
template <class Tile>
__device__ __noinline__ unsigned walk_stripe(unsigned wanted) {
  constexpr unsigned kRunsPerThread = 8;
  auto& shared = Tile::shared();
  const auto& work = shared.work;
  const Split& stripe = shared.split;
  const Split parent = parent_of<Tile>(stripe);
  const unsigned rows = tiles_in<Tile>(parent.length);
  const unsigned tile_length = work.tile_length;
  const unsigned seed = sample_seed<Tile>();
  // Samples per key, with 48 bits of fraction, and rounded down.
  const std::uint64_t rate = __float2ull_rz(
      __fdividef(static_cast<float>(wanted) * 0x1.ffffp47F, static_cast<float>(stripe.length)));
  const auto samples_before = [&](std::uint64_t position) {
    return static_cast<unsigned>((position * rate) >> 48);
  };
  Task* tiles = work.levels[kFine].tiles + stripe.first_tile;
  // Threads read their runs all at once, and keep them here so that one loop serves for all.
  Run* runs = reinterpret_cast<Run*>(shared.counters) + threadIdx.x;

  std::uint64_t passed = 0;
  for (unsigned done = 0; done < rows; done += kThreads * kRunsPerThread) {
    const unsigned own_rows = min(kRunsPerThread, (rows - done + kThreads - 1) / kThreads);
    const unsigned first_row = done + (threadIdx.x * own_rows);
    Run own_runs[kRunsPerThread];
#pragma unroll
    for (unsigned i = 0; i < kRunsPerThread; ++i) {
      if (i < own_rows && first_row + i < rows) {
        own_runs[i] = run_in(work.levels[kCoarse].table, parent.first_tile + first_row + i,
                             stripe.parent_bin, stripe.parent_bin + 1);
      }
    }
    unsigned own = 0;
#pragma unroll
    for (unsigned i = 0; i < kRunsPerThread; ++i) {
      runs[i * kThreads] = own_runs[i];
      own += own_runs[i].length();
    }
    unsigned total;
    std::uint64_t position = passed + sum_before<Tile>(own, total);
    passed += total;
    unsigned tile = tiles_in<Tile>(position);  // the first to begin here or later
#pragma unroll 1
    for (unsigned i = 0; i < own_rows; ++i) {
      const Run run = runs[i * kThreads];
      if (run.length() == 0) continue;
      const unsigned row = parent.first_tile + first_row + i;
      const std::uint64_t source = parent.begin + (std::uint64_t{first_row + i} * tile_length);
      const std::uint64_t end = position + run.length();
      const std::uint64_t next_begin = std::uint64_t{tile} * tile_length;
      // Until all are known, `rows` is where a tile's rows end.
      if (next_begin <= end && next_begin > position) {
        tiles[tile - 1].rows = row + 1;
        tiles[tile - 1].leave = static_cast<std::uint16_t>(end - next_begin);
      }
      if (next_begin < end) {
        tiles[tile].source = source;
        tiles[tile].skip = next_begin - position;
        tiles[tile].first_row = row;
        ++tile;
      }
      if (end == min(stripe.length, std::uint64_t{tile} * tile_length))
        tiles[tile - 1].rows = row + 1;

      const auto* keys = work.output.keys + source + run.begin();
#pragma unroll 1
      for (unsigned k = samples_before(position); k < samples_before(end); ++k)
        request_one(shared.keys + k, keys + __umulhi(scramble(seed + k), run.length()));
      position = end;
    }
    __syncthreads();
  }
  for (unsigned tile = threadIdx.x; std::uint64_t{tile} * tile_length < stripe.length;
       tile += kThreads) {
    tiles[tile].rows -= tiles[tile].first_row;
  }
  await_own_requests();
  return samples_before(stripe.length);
}

}  // namespace upsweep::detail::sample

// An input of at most a tile for each block needs no phases to plan: each block splits one tile,
// meets the others, and finishes two bins.
#pragma once

#include "sort/cuda/sample/finish.cuh"
#include "sort/cuda/sample/fit.cuh"
#include "sort/cuda/sample/meet.cuh"
#include "sort/cuda/sample/partition.cuh"
#include "sort/cuda/sample/places.hpp"

namespace upsweep::detail::sample {

inline __device__ unsigned wave_bins() { return 2 * gridDim.x; }

/// Every block finds the same line or curves in the same sample, which is quicker than being told.
template <class Tile>
__device__ bool fit_wave_curves() {
  const auto& work = Tile::shared().work;
  // A job of so many keys takes no longer than a shorter one.
  constexpr float kHarmless = 3000;
  const unsigned samples = work.wave_sample.samples();
  const auto harmless =
      static_cast<unsigned>(__fdividef(kHarmless * static_cast<float>(samples),
                                       static_cast<float>(static_cast<unsigned>(work.length))));
  return fit_curves<Tile, kWaveSamples>(
      [&](unsigned i) { return work.input.keys[work.wave_sample[i]]; }, samples, wave_bins(),
      harmless, samples >= 8 * wave_bins() ? kMaxCurves : 0);
}

/// Finds the ranks of the block's part of a sample by counting, and publishes the quantiles.
template <class Tile, class Key = typename Tile::Key>
__device__ void publish_quantiles() {
  constexpr unsigned kAtOnce = 8;
  auto& shared = Tile::shared();
  const auto& work = shared.work;
  const SamplePlaces places = work.wave_quantiles;
  const unsigned samples = places.samples();
  const auto code = [&](unsigned i) { return work.order.encode(work.input.keys[places[i]]); };
  const unsigned own_samples = samples / gridDim.x;  // at most one to a lane
  const unsigned first_own = blockIdx.x * own_samples;
  const Key own = code(first_own + (lane_id() % own_samples));

  unsigned below = 0;
#pragma unroll 1
  for (unsigned done = 0; done < samples; done += kAtOnce * kThreads) {
    Ranked<Key> others[kAtOnce];
#pragma unroll
    for (unsigned k = 0; k < kAtOnce; ++k) {
      const unsigned i = done + (threadIdx.x * kAtOnce) + k;
      others[k] = {i < samples ? code(i) : ~Key{0}, i};
    }
    if (uniform(done + (warp_id() * kWarpSize * kAtOnce)) >= samples) break;
#pragma unroll 2
    for (unsigned lane = 0; lane < own_samples; ++lane) {
      const Ranked<Key> theirs{__shfl_sync(kFullWarp, own, lane), first_own + lane};
      unsigned count = 0;
#pragma unroll
      for (const Ranked<Key>& other : others) count += other < theirs ? 1 : 0;
      count = __reduce_add_sync(kFullWarp, count);
      if (lane == lane_id()) below += count;
    }
  }
  shared.counters[threadIdx.x] = below;
  __syncthreads();
  if (threadIdx.x >= own_samples) return;
  unsigned rank = 0;
#pragma unroll
  for (unsigned w = 0; w < kWarps; ++w) rank += shared.counters[(w * kWarpSize) + threadIdx.x];
  const unsigned per_bin = own_samples / 2;
  if (rank % per_bin != 0) return;
  work.wave->quantiles[rank / per_bin] = {own, tile_at<Tile>(places[first_own + threadIdx.x])};
}

/// The borders are pairs of a key and a tile, so that even equal keys part evenly, and in order.
template <class Tile, class Key = typename Tile::Key>
__device__ __noinline__ void fit_wave_quantiles() {
  auto& shared = Tile::shared();
  publish_quantiles<Tile>();
  meet<Tile>();
  const auto [code, tile] = shared.work.wave->quantiles[min(threadIdx.x, wave_bins() - 1)];
  const bool later = tile > blockIdx.x;
  // No key lies beyond the highest, so the bins that take it from later tiles are left unsearched.
  const bool beyond = later && code == ~Key{0};
  shared.classifier.search.lowest_keys[threadIdx.x] = later && !beyond ? code + 1 : code;
  const unsigned searched = uniform(__syncthreads_count(threadIdx.x < wave_bins() && !beyond));
  fit_search<Tile>(max(searched, 2U));
  if (threadIdx.x == 0) shared.classifier.bins = wave_bins();
}

/// Fetches the block's tile, and chooses the bins: by quantiles if so told, or if no curve fits.
/// Returns whether it did the latter.
template <class Tile>
__device__ __noinline__ bool begin_wave_split(bool by_quantiles) {
  auto& shared = Tile::shared();
  const auto& work = shared.work;
  const unsigned start = blockIdx.x * work.tile_length;
  const unsigned length = min(static_cast<unsigned>(work.length) - start, work.tile_length);
  clear_classifier<Tile>();
  if (threadIdx.x == kThreads - 1) {
    shared.phase = {.from = {work.input, work.spare.to_read()},
                    .from_table = work.levels[kFine].table.get(),
                    .to = work.spare,
                    .to_table = work.levels[kFine].table};
    shared.tasks[0] = {.source = start,
                       .destination = start,
                       .own_row = blockIdx.x,
                       .length = static_cast<std::uint16_t>(length)};
    for (std::uint32_t& start_of_bin : shared.reserved) start_of_bin = 0;
  }
  release_tile();
  request_adjacent<Tile>(shared.keys, work.input.keys + start, length);
  by_quantiles = by_quantiles || !fit_wave_curves<Tile>();
  if (by_quantiles) {
    __syncthreads();
    fit_wave_quantiles<Tile>();
  }
  clear_bin_counters<Tile>();
  await_requests<Tile>();
  return by_quantiles;
}

/// Each block adds 1 to the votes, and this too if it has a bin beyond a tile.
inline constexpr unsigned kVeto = 1U << 16;

/// A whole warp waits for all votes.
inline __device__ bool any_veto(std::uint32_t& votes) {
  for (;;) {
    const unsigned seen = uniform(GridCount(votes).load(cuda::memory_order_relaxed));
    if (seen % kVeto == gridDim.x) return seen >= kVeto;
  }
}

/// Fetches the block's bins from `bin` on, both if they fit a tile, and returns where they end; or
/// 0 if any bin of any block exceeds a tile.
template <class Tile>
__device__ __noinline__ unsigned begin_wave_job(unsigned bin, unsigned attempt) {
  auto& shared = Tile::shared();
  std::uint32_t& votes = shared.work.wave->votes[attempt];
  Task job{.rows = gridDim.x, .uneven = shared.classifier.uneven};
  const unsigned row = own_row(job, 0);
  const unsigned first_bin = 2 * blockIdx.x;
  // A bin's start in the output is the sum of its starts in all tiles.
  const std::uint16_t* ends = shared.phase.from_table + (row * kMaxBins) + first_bin;
  const bool has_row = row < job.rows;
  const unsigned borders[3] = {has_row && first_bin > 0 ? ends[-1] : 0U, has_row ? ends[0] : 0U,
                               has_row ? ends[1] : 0U};
  unsigned own_sum = 0;
#pragma unroll
  for (unsigned k = 0; k < 3; ++k) {
    const unsigned sum = __reduce_add_sync(kFullWarp, borders[k]);
    if (lane_id() == k) own_sum = sum;
  }
  std::uint32_t* starts = shared.reserved;
  if (lane_id() < 3 && bin == 0) atomicAdd(starts + lane_id(), own_sum);
  release_tile();
  const bool too_long = max(starts[1] - starts[0], starts[2] - starts[1]) > Tile::kCapacity;
  const unsigned end = starts[2] - starts[bin] > Tile::kCapacity ? 1 : 2;
  job.destination = starts[bin];
  job.length = static_cast<std::uint16_t>(too_long ? 0 : starts[end] - starts[bin]);
  if (threadIdx.x == 0) {
    if (bin == 0) atomicAdd(&votes, too_long ? kVeto + 1 : 1);
    shared.tasks[0] = job;
  }
  const Run run(bin == 0 ? borders[0] : borders[1], end == 1 ? borders[1] : borders[2]);
  if (job.length > 0)
    request_in_order<Tile>(job, run, shared.phase.from[1].keys.get(), shared.keys);
  if (uniform(warp_id()) == 0) {
    const bool vetoed = any_veto(votes);
    if (lane_id() == 0) shared.vetoed = vetoed;
  }
  await_requests<Tile>();
  return shared.vetoed ? 0 : end;
}

/// Returns false if both samples misled, in which case only scratch has changed.
template <class Tile>
__device__ bool sort_in_one_wave() {
  auto& shared = Tile::shared();
  if (blockIdx.x == 0 && threadIdx.x < 2) shared.work.wave->votes[threadIdx.x] = 0;
#pragma unroll 1
  for (bool by_quantiles = false;; by_quantiles = true) {
    by_quantiles = uniform(begin_wave_split<Tile>(by_quantiles));
    partition_tile<Tile>();
    meet<Tile>();
    for (unsigned bin = 0; (bin = uniform(begin_wave_job<Tile>(bin, by_quantiles ? 1 : 0))) != 0;) {
      if (shared.tasks[0].length > 0) finish_job<Tile>();
      if (bin == 2) return true;
    }
    if (by_quantiles) return false;
  }
}

}  // namespace upsweep::detail::sample

// The first phase of a level: cuts each split into tiles, and chooses its bins from a sample.
#pragma once

#include "sort/cuda/sample/fit.cuh"
#include "sort/cuda/sample/stripes.cuh"

namespace upsweep::detail::sample {

/// Lists the tasks from `first` on in steps of `step`, up to `end`, for the tiles of the first
/// `length` keys of the shared split `id`; for a stripe, without their runs.
template <class Tile>
__device__ __noinline__ void list_tiles(unsigned id, std::uint64_t length, unsigned first,
                                        unsigned step, unsigned end) {
  auto& shared = Tile::shared();
  const Split& split = shared.split;
  const std::uint64_t tile_length = shared.work.tile_length;
#pragma unroll 1
  for (unsigned tile = first; tile < end; tile += step) {
    const std::uint64_t start = min(tile * tile_length, length);
    shared.work.levels[shared.level].tiles[split.first_tile + tile] = {
        .source = split.begin + start,
        .destination = split.begin + start,
        .subject = id,
        .own_row = split.first_tile + tile,
        .length = static_cast<std::uint16_t>(min(length - start, tile_length)),
        .first_bin = static_cast<std::uint16_t>(split.parent_bin),
        .end_bin = static_cast<std::uint16_t>(split.parent_bin + 1)};
  }
}

/// Takes `wanted` keys of the shared split, and returns their number.
template <class Tile>
__device__ __noinline__ unsigned sample_range(unsigned wanted) {
  auto& shared = Tile::shared();
  const auto* keys = (shared.round == 0 ? shared.work.input : shared.work.output.to_read()).keys +
                     shared.split.begin;
  const SamplePlaces places(shared.split.length, wanted, sample_seed<Tile>());
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < wanted; i += kThreads)
    request_one(shared.keys + i, keys + places[i]);
  await_own_requests();
  return wanted;
}

/// Fits the shared classifier to the shared split.
template <class Tile>
__device__ void choose_bins() {
  auto& shared = Tile::shared();
  const bool coarse = shared.level == kCoarse;
  const auto length = static_cast<float>(shared.split.length);
  const float jobs = __fdividef(length, static_cast<float>(shared.work.job_length));
  // Runs are longest if both levels fan out alike; but stripes must fit one split with ease.
  const float ideal = coarse ? max(jobs * rsqrtf(jobs), 4.5F * jobs / kMaxBins) : 5 * jobs;
  const unsigned bins = min(max(static_cast<unsigned>(ideal), kMinBins), kMaxBins);
  const unsigned wanted = min(bins * (coarse ? 32 : 8), kMaxSamples);
  const unsigned samples =
      uniform(shared.split.is_stripe() ? walk_stripe<Tile>(wanted) : sample_range<Tile>(wanted));
  // The next level takes a bin of so many keys with ease.
  const float harmless =
      coarse ? Tile::kOneSplit / 2 : min(shared.work.job_length, Tile::kCapacity / 2);
  const float share = min(1.0F, __fdividef(harmless, length));
  __syncthreads();
  fit_classifier<Tile>(samples, bins, static_cast<unsigned>(share * static_cast<float>(samples)));
}

/// Surveys the shared split, which has the number `id` in the block's round and level. Unless
/// `with_tiles`, other blocks list them. Needs a barrier before it, and ends with one.
template <class Tile>
__device__ __noinline__ void survey(unsigned id, bool with_tiles) {
  auto& shared = Tile::shared();
  const Split& split = shared.split;
  clear_classifier<Tile>();
  const unsigned slots = split.is_stripe() ? locate_stripe<Tile>() : tiles_in<Tile>(split.length);
  const auto parent = [&]() -> auto& {
    return shared.work.levels[kCoarse].classifiers[split.parent];
  };
  const bool only_counted =
      !Tile::kPairs && split.is_stripe() && is_constant(parent(), split.parent_bin);
  if (with_tiles)
    list_tiles<Tile>(id, only_counted ? 0 : split.length, threadIdx.x, kThreads, slots);
  shared.work.levels[shared.level].totals[(std::size_t{id} * kMaxBins) + threadIdx.x] =
      only_counted && threadIdx.x == 0 ? split.length : 0;

  if (!only_counted && split.length > 0) choose_bins<Tile>();
  if (only_counted && threadIdx.x == 0) {
    shared.classifier.bins = shared.classifier.constant[0] = 1;
    shared.classifier.search.lowest_keys[0] = lowest_in(parent(), split.parent_bin);
  }
  __syncthreads();
  const auto& memory = shared.work.levels[shared.level];
  if (threadIdx.x < sizeof shared.classifier / sizeof(uint4)) {
    reinterpret_cast<uint4*>(memory.classifiers + id)[threadIdx.x] =
        reinterpret_cast<const uint4*>(&shared.classifier)[threadIdx.x];
  }
  if (threadIdx.x == 0) memory.splits[shared.round % 2][id] = split;
  if (shared.level == kCoarse) list_stripes<Tile>(id);
  __syncthreads();
}

}  // namespace upsweep::detail::sample

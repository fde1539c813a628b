// The order of the sample sort's phases. docs/sort.md describes the method.
#pragma once

#include "sort/cuda/sample/finish.cuh"
#include "sort/cuda/sample/jobs.cuh"
#include "sort/cuda/sample/partition.cuh"
#include "sort/cuda/sample/ranges.cuh"
#include "sort/cuda/sample/survey.cuh"
#include "sort/cuda/sample/tally.cuh"
#include "sort/cuda/sample/wave.cuh"

namespace upsweep::detail::sample {

/// A barrier must follow.
template <class Tile>
__device__ void prepare_block(const typename Tile::Work& work) {
  if (threadIdx.x != kThreads - 1) return;
  Tile::shared().work = work;
  prepare_requests<Tile>();
}

template <class Tile>
__device__ void sort_one_tile(const typename Tile::Work& work) {
  auto& shared = Tile::shared();
  prepare_block<Tile>(work);
  if (threadIdx.x == 0) {
    shared.phase.from[0] = work.input;
    shared.tasks[0] = {};
    shared.tasks[0].length = static_cast<std::uint16_t>(work.length);
  }
  release_tile();
  request_adjacent<Tile>(shared.keys, work.input.keys.get(), work.length);
  await_requests<Tile>();
  finish_job<Tile>();
}

/// Surveys the splits that are listed for the block's round and level.
template <class Tile>
__device__ __noinline__ void survey_splits() {
  auto& shared = Tile::shared();
  const auto& work = shared.work;
  if (blockIdx.x == 0 && threadIdx.x == 0) work.counts[(shared.round + 1) % 2] = {};
  const unsigned splits = uniform(work.counts[shared.round % 2].splits[shared.level]);
  for (unsigned id = blockIdx.x; id < splits; id += gridDim.x) {
    if (threadIdx.x == 0) shared.split = work.levels[shared.level].splits[shared.round % 2][id];
    __syncthreads();
    survey<Tile>(id, true);
  }
}

/// Block 0 starts the counts and surveys the whole input, while the others list its tiles.
template <class Tile>
__device__ __noinline__ void survey_input() {
  auto& shared = Tile::shared();
  const auto& work = shared.work;
  const unsigned tiles = tiles_in<Tile>(work.length);
  if (threadIdx.x == 0) {
    shared.round = 0;
    shared.level = first_level<Tile>(work.length);
    shared.split = {0, work.length, 0};
    if (blockIdx.x == 0) {
      work.counts[0] = work.counts[1] = {};
      work.counts[0].splits[shared.level] = 1;
      work.counts[0].tiles[shared.level] = tiles;
    }
  }
  __syncthreads();
  if (uniform(blockIdx.x) == 0) {
    survey<Tile>(0, false);
  } else {
    list_tiles<Tile>(0, work.length, ((blockIdx.x - 1) * kThreads) + threadIdx.x,
                     (gridDim.x - 1) * kThreads, tiles);
  }
  __syncthreads();
}

template <class Tile>
__device__ void enter(unsigned round, Level level) {
  __syncthreads();
  if (threadIdx.x == 0) {
    Tile::shared().round = round;
    Tile::shared().level = level;
  }
  __syncthreads();
}

/// Surveys the ranges that were listed for `round`, or returns false if there are none.
template <class Tile>
__device__ bool begin_round(unsigned round) {
  // Nothing changes these counts before the blocks have met.
  const RoundCounts& counts = Tile::shared().work.counts[round % 2];
  const bool any_coarse = counts.splits[kCoarse] > 0;
  if (!any_coarse && counts.splits[kFine] == 0) return false;
  meet<Tile>();
  enter<Tile>(round, any_coarse ? kCoarse : kFine);
  survey_splits<Tile>();
  meet<Tile>();
  return true;
}

/// Surveys the whole input as round 0, or sorts it by a tally and returns false.
template <class Tile>
__device__ bool begin_with_input() {
  const auto& work = Tile::shared().work;
  survey_input<Tile>();
  if constexpr (!Tile::kPairs) {
    if (work.length >= kShortestTally && blockIdx.x > 0) tally_share<Tile>();
  }
  meet<Tile>();
  if constexpr (!Tile::kPairs) {
    if (work.length >= kShortestTally && all_blocks_tallied<Tile>()) {
      merge_tally<Tile>();
      meet<Tile>();
      const bool fits = work.tally->distinct <= kMaxDistinct;
      if (fits) write_tally<Tile>();
      return !fits;
    }
  }
  return true;
}

/// Sorts the listed segments that fit a tile, and surveys any others as round 0.
template <class Tile>
__device__ bool begin_with_segments() {
  const auto& work = Tile::shared().work;
  if (Global(work.listed.counts)->segments() == 0) return false;
  if (blockIdx.x == 0 && threadIdx.x < 2) work.counts[threadIdx.x] = {};
  meet<Tile>();
  list_segments<Tile>();
  meet<Tile>();
  finish_segments<Tile>();
  return begin_round<Tile>(0);
}

/// All blocks run at once, and meet between phases. One round nearly always sorts everything.
template <class Tile>
__device__ void sort_in_rounds(const typename Tile::Work& work) {
  auto& shared = Tile::shared();
  prepare_block<Tile>(work);
  __syncthreads();
  if (!shared.work.wave.is_null() && sort_in_one_wave<Tile>()) return;
  bool surveyed =
      shared.work.listed.counts == nullptr ? begin_with_input<Tile>() : begin_with_segments<Tile>();
  while (surveyed) {
    partition_tiles<Tile>();
    meet<Tile>();
    if (shared.level == kCoarse) {
      enter<Tile>(shared.round, kFine);
      survey_splits<Tile>();
      meet<Tile>();
    } else {
      list_jobs<Tile>();
      meet<Tile>();
      finish_jobs<Tile>();
      surveyed = begin_round<Tile>(shared.round + 1);
    }
  }
}

}  // namespace upsweep::detail::sample

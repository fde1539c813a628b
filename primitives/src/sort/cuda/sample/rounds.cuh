// The order of the sample sort's phases. docs/sort.md describes the method.
#pragma once

#include <cooperative_groups.h>

#include "sort/cuda/sample/finish.cuh"
#include "sort/cuda/sample/jobs.cuh"
#include "sort/cuda/sample/partition.cuh"
#include "sort/cuda/sample/ranges.cuh"
#include "sort/cuda/sample/survey.cuh"
#include "sort/cuda/sample/tally.cuh"

namespace upsweep::detail::sample {

template <class Tile>
__device__ void sort_one_tile(const typename Tile::Work& work) {
  auto& shared = Tile::shared();
  if (threadIdx.x == 0) {
    shared.work = work;
    shared.phase.from[0] = work.input;
    shared.tasks[0] = {};
    shared.tasks[0].length = static_cast<std::uint16_t>(work.length);
    prepare_requests<Tile>();
  }
  release_tile();
  request_adjacent<Tile>(shared.keys, work.input.keys, work.length);
  await_requests<Tile>();
  finish_job<Tile>();
}

/// The first survey has one split, the whole input, and also starts the counts.
template <class Tile>
__device__ __noinline__ void survey_splits(bool first) {
  auto& shared = Tile::shared();
  const auto& work = shared.work;
  const unsigned round = shared.round;
  const Level level = shared.level;
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    work.counts[(round + 1) % 2] = {};
    if (first) {
      work.counts[0] = {};
      work.counts[0].splits[level] = 1;
      work.counts[0].tiles[level] = static_cast<unsigned>(ceil_div(work.length, work.tile_length));
    }
  }
  const unsigned splits = first ? 1 : work.counts[round % 2].splits[level];
  for (unsigned id = blockIdx.x; id < splits; id += gridDim.x) {
    Survey<Tile>(id).run(first ? Split{0, work.length, 0}
                               : work.levels[level].splits[round % 2][id]);
  }
}

template <class Tile>
__device__ void list_input_tiles() {
  const auto& work = Tile::shared().work;
  const auto tiles = static_cast<unsigned>(ceil_div(work.length, work.tile_length));
  for (unsigned tile = ((blockIdx.x - 1) * kThreads) + threadIdx.x; tile < tiles;
       tile += (gridDim.x - 1) * kThreads) {
    work.levels[Tile::shared().level].tiles[tile] =
        tile_task({0, work.length, 0}, 0, work.length, work.tile_length, tile);
  }
}

/// Every block waits for all others, and then sees what they wrote.
inline __device__ void meet() { cooperative_groups::this_grid().sync(); }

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
  meet();
  enter<Tile>(round, any_coarse ? kCoarse : kFine);
  survey_splits<Tile>(false);
  meet();
  return true;
}

/// Surveys the whole input as round 0, or sorts it by a tally and returns false.
template <class Tile>
__device__ bool begin_with_input(const typename Tile::Work& work) {
  [[maybe_unused]] const bool may_tally = work.length >= kShortestTally;
  enter<Tile>(0, first_level<Tile>(work.length));
  survey_splits<Tile>(true);
  if (blockIdx.x > 0) list_input_tiles<Tile>();
  if constexpr (!Tile::kPairs) {
    if (may_tally && blockIdx.x > 0) tally_share<Tile>();
  }
  meet();
  if constexpr (!Tile::kPairs) {
    if (may_tally && all_blocks_tallied<Tile>()) {
      merge_tally<Tile>();
      meet();
      const bool fits = work.tally->distinct <= work.tally->kMaxDistinct;
      if (fits) write_tally<Tile>();
      return !fits;
    }
  }
  return true;
}

/// Sorts the listed segments that fit a tile, and surveys any others as round 0.
template <class Tile>
__device__ bool begin_with_segments(const typename Tile::Work& work) {
  if (work.listed.counts->segments() == 0) return false;
  if (blockIdx.x == 0 && threadIdx.x < 2) work.counts[threadIdx.x] = {};
  meet();
  list_segments<Tile>();
  meet();
  finish_segments<Tile>();
  return begin_round<Tile>(0);
}

/// All blocks run at once, and meet between phases. One round nearly always sorts everything.
template <class Tile>
__device__ void sort_in_rounds(const typename Tile::Work& work) {
  auto& shared = Tile::shared();
  if (threadIdx.x == 0) {
    shared.work = work;
    prepare_requests<Tile>();
  }
  bool surveyed = work.listed.counts == nullptr ? begin_with_input<Tile>(work)
                                                : begin_with_segments<Tile>(work);
  while (surveyed) {
    partition_tiles<Tile>();
    meet();
    if (shared.level == kCoarse) {
      enter<Tile>(shared.round, kFine);
      survey_splits<Tile>(false);
      meet();
    } else {
      list_jobs<Tile>();
      meet();
      finish_jobs<Tile>();
      surveyed = begin_round<Tile>(shared.round + 1);
    }
  }
}

}  // namespace upsweep::detail::sample

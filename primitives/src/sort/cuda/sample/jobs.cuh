// Once the sizes of a fine split's bins are known, joins neighbours into jobs that fill a block.
#pragma once

#include "sort/cuda/sample/classifier.cuh"
#include "sort/cuda/sample/gather.cuh"

namespace upsweep::detail::sample {

template <class Tile>
__device__ Level first_level(std::uint64_t length) {
  return length > Tile::kOneSplit ? kCoarse : kFine;
}

/// Has `round` sort a range that is longer than a tile.
template <class Tile>
__device__ void list_range(const typename Tile::Work& work, unsigned round, std::uint64_t begin,
                           std::uint64_t length) {
  const Level level = first_level<Tile>(length);
  RoundCounts& counts = work.counts[round % 2];
  const auto tiles = tiles_in<Tile>(length);
  work.levels[level].splits[round % 2][atomicAdd(&counts.splits[level], 1)] = {
      begin, length, atomicAdd(&counts.tiles[level], tiles)};
}

/// If `wanted`, adds 1 to `count` and returns its old value. A warp's lanes get adjacent places, so
/// that jobs which read the same memory sectors run at about the same time.
inline __device__ unsigned take_place(std::uint32_t& count, bool wanted) {
  const unsigned takers = __ballot_sync(kFullWarp, wanted);
  const unsigned first =
      uniform(lane_id() == 0 && takers != 0 ? atomicAdd(&count, __popc(takers)) : 0);
  return first + __popc(takers & ((1U << lane_id()) - 1));
}

/// The last index from `first` to `last` at which `ascending` is at most `limit`, else `first`.
inline __device__ unsigned last_at_most(const std::uint32_t* ascending, unsigned first,
                                        unsigned last, unsigned limit) {
  return first_failing(first + 1, last + 1, [&](unsigned i) { return ascending[i] <= limit; }) - 1;
}

/// Each job takes as many bins as fit. `end` is where one that began at the thread's bin would end;
/// returns whether one does begin there. Follows the chain from bin 0 by doubling its steps.
template <class Tile>
__device__ bool opens_job(unsigned bins, unsigned end) {
  auto& plan = Tile::shared().plan;
  const unsigned bin = threadIdx.x;
  bool opens = bin == 0;
  unsigned jump = end;
  plan.opens_job[bin] = opens;
  __syncthreads();
  for (unsigned reach = 1; reach < bins; reach *= 2) {
    plan.jump[bin] = static_cast<std::uint16_t>(jump);
    if (opens && jump < bins) plan.opens_job[jump] = true;
    __syncthreads();
    opens = plan.opens_job[bin];
    if (jump < bins) jump = plan.jump[jump];
    __syncthreads();
  }
  return opens;
}

template <class Tile>
__device__ void list_jobs_of(unsigned round, std::size_t id) {
  auto& shared = Tile::shared();
  const auto& work = shared.work;
  auto& plan = shared.plan;
  const auto& memory = work.levels[kFine];
  const auto& classifier = memory.classifiers[id];
  const unsigned bins = classifier.bins;
  const bool uneven = classifier.uneven;
  const unsigned bin = threadIdx.x;
  const std::uint64_t size = memory.totals[(id * kMaxBins) + bin];
  const auto split = memory.splits[round % 2][id];
  const bool constant = is_constant(classifier, bin) & (size > 0);

  // Keys that were only counted cannot join other bins, so they weigh more than a job may.
  const bool alone = size > work.job_length || (constant && !Tile::kPairs);
  const unsigned weight = alone ? work.job_length + 1 : static_cast<unsigned>(size);
  plan.starts[bin + 1] = sum_before<Tile>(size) + size;
  __syncthreads();
  const unsigned weight_before = sum_before<Tile>(weight);
  plan.weights[bin + 1] = weight_before + weight;
  if (bin == 0) plan.starts[0] = 0;
  __syncthreads();
  const unsigned end = last_at_most(plan.weights, bin + 1, bins, weight_before + work.job_length);

  const bool opens = opens_job<Tile>(bins, end);
  const std::uint64_t length = opens ? plan.starts[end] - plan.starts[bin] : 0;
  Task::Kind kind = Task::kSort;
  if (constant && length == size) {
    kind = Tile::kPairs ? Task::kCopy : Task::kFill;
  } else if (length > Tile::kCapacity) {
    // The sample misled: the bin is only collected, and the next round sorts it.
    kind = Task::kCopy;
    list_range<Tile>(work, round + 1, split.begin + plan.starts[bin], length);
  }
  plan.end[bin] = static_cast<std::uint16_t>(end);
  plan.kinds[bin] = kind;
  unsigned pieces;
  plan.first_piece[bin] =
      sum_before<Tile>(static_cast<unsigned>(ceil_div(length, Tile::kCapacity)), pieces);
  __syncthreads();

  const auto rows = tiles_in<Tile>(split.length);
  for (unsigned done = 0; done + uniform(warp_id() * kWarpSize) < pieces; done += kThreads) {
    const bool has_piece = done + threadIdx.x < pieces;
    const unsigned piece = min(done + threadIdx.x, pieces - 1);
    const unsigned first = last_at_most(plan.first_piece, 0, bins - 1, piece);
    const std::uint64_t whole = plan.starts[plan.end[first]] - plan.starts[first];
    Task job{};
    job.skip = std::uint64_t{piece - plan.first_piece[first]} * Tile::kCapacity;
    job.destination = split.begin + plan.starts[first] + job.skip;
    job.length = static_cast<std::uint16_t>(min(whole - job.skip, std::uint64_t{Tile::kCapacity}));
    job.kind = plan.kinds[first];
    job.uneven = uneven;
    if (job.kind == Task::kFill) job.subject = work.order.decode(lowest_in(classifier, first));
    // Runs that are whole tiles need no table, which spares a long split a long search per piece.
    job.source = whole == split.length ? job.destination : split.begin;
    job.rows = whole == split.length ? 0 : rows;
    job.first_row = split.first_tile;
    job.first_bin = static_cast<std::uint16_t>(first);
    job.end_bin = plan.end[first];
    RoundCounts& counts = work.counts[round % 2];
    const bool sorts = job.kind == Task::kSort;
    const unsigned sort = take_place(counts.sorts, has_piece && sorts);
    const unsigned move = take_place(counts.moves, has_piece && !sorts);
    if (has_piece) *(sorts ? work.jobs + sort : work.jobs - 1 - move) = job;
  }
  __syncthreads();
}

template <class Tile>
__device__ __noinline__ void list_jobs() {
  const unsigned round = Tile::shared().round;
  const unsigned splits = Tile::shared().work.counts[round % 2].splits[kFine];
  for (unsigned id = blockIdx.x; id < splits; id += gridDim.x) list_jobs_of<Tile>(round, id);
}

}  // namespace upsweep::detail::sample

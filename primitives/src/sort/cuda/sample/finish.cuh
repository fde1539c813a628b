// The last phase of a round: collects each job's elements, and writes them to their final place.
#pragma once

#include "sort/cuda/sample/feed.cuh"
#include "sort/cuda/sample/tile_sort.cuh"

namespace upsweep::detail::sample {

template <class Tile>
__device__ __noinline__ void store_sorted(typename Tile::Key* to, unsigned length) {
  store(to, length, SortedKeys<Tile>());
}

/// Writes the shared keys or values of the job at hand to its part of `output`.
template <class Tile, class T>
__device__ void store_job(T* output) {
  const Task& job = Tile::shared().tasks[0];
  if (job.kind == Task::kCopy) {
    store_in_order<Tile>(output + job.destination, job.length);
  } else if constexpr (Tile::kIndexed) {
    store_by_words<Tile>(output + job.destination, job.length);
  } else {
    store_sorted<Tile>(output + job.destination, job.length);
  }
}

/// Does the job at hand, whose keys have arrived.
template <class Tile>
__device__ void finish_job() {
  auto& shared = Tile::shared();
  const Task& job = shared.tasks[0];
  if (!Tile::kPairs && job.kind == Task::kFill) {
    return fill<typename Tile::Key>(shared.work.output.keys + job.destination, job.length,
                                    job.subject);
  }
  if (job.kind == Task::kSort) sort_tile<Tile>(job.length, job.uneven);
  store_job<Tile>(shared.work.output.keys.get());
  if constexpr (Tile::kPairs) {
    fetch_values<Tile>();
    store_job<Tile>(shared.work.output.values.get());
  }
}

/// Does the jobs of the shared phase, which one thread has just written.
template <class Tile>
__device__ __noinline__ void finish_phase() {
  work_through<Tile>([] { finish_job<Tile>(); });
}

template <class Tile>
__device__ void finish_jobs() {
  auto& shared = Tile::shared();
  if (threadIdx.x == 0) {
    const auto& work = shared.work;
    RoundCounts& counts = work.counts[shared.round % 2];
    shared.phase = {.tasks = work.jobs.get(),
                    .forward_count = counts.sorts,
                    .count = counts.sorts + counts.moves,
                    .taken = &counts.jobs_taken,
                    .from = {work.spare.to_read(), work.spare.to_read()},
                    .from_table = work.levels[kFine].table.get(),
                    .to = work.output};
  }
  finish_phase<Tile>();
}

}  // namespace upsweep::detail::sample

// The last phase of a round: collects each job's elements, and writes them to their final place.
#pragma once

#include "sort/cuda/sample/feed.cuh"
#include "sort/cuda/sample/tile_sort.cuh"

namespace upsweep::detail::sample {

template <class Tile>
__device__ __noinline__ void finish_keys() {
  using Key = typename Tile::Key;
  auto& shared = Tile::shared();
  const Task& job = shared.tasks[0];
  Key* to = shared.work.output.keys + job.destination;
  if (!Tile::kPairs && job.kind == Task::kFill) {
    store(to, job.length, [key = static_cast<Key>(job.subject)](unsigned) { return key; });
    return;
  }
  KeyOrder<Key> order{};
  if (job.kind == Task::kSort) {
    order = shared.work.order;
    order.rotation -= shared.base;
  }
  store(to, job.length, [&](unsigned i) { return order.decode(shared.keys[i]); });
}

template <class Tile>
__device__ __noinline__ void finish_values() {
  auto& shared = Tile::shared();
  const Task& job = shared.tasks[0];
  const bool sorted = job.kind == Task::kSort;
  store(shared.work.output.values + job.destination, job.length,
        [&](unsigned i) { return shared.values[sorted ? shared.sort.origins[i] : i]; });
}

/// Does the job at hand, whose keys have arrived.
template <class Tile>
__device__ void finish_job() {
  const Task& job = Tile::shared().tasks[0];
  if (job.kind == Task::kSort) sort_tile<Tile>(job.length, job.uneven);
  finish_keys<Tile>();
  if constexpr (Tile::kPairs) {
    fetch_values<Tile>();
    finish_values<Tile>();
  }
}

template <class Tile>
__device__ __noinline__ void finish_jobs() {
  auto& shared = Tile::shared();
  if (threadIdx.x == 0) {
    const auto& work = shared.work;
    RoundCounts& counts = work.counts[shared.round % 2];
    shared.phase = {.tasks = work.jobs,
                    .forward_count = counts.sorts,
                    .count = counts.sorts + counts.moves,
                    .taken = &counts.jobs_taken,
                    .from = {work.spare.to_read(), work.spare.to_read()},
                    .from_table = work.levels[kFine].table,
                    .to = work.output};
  }
  work_through<Tile, false>([] { finish_job<Tile>(); });
}

}  // namespace upsweep::detail::sample

// The start of a segmented sort's long segments, which are listed in device memory.
#pragma once

#include "sort/cuda/sample/finish.cuh"
#include "sort/cuda/sample/jobs.cuh"

namespace upsweep::detail::sample {

/// A segment of up to a tile becomes a job, and a longer one a range of round 0. Until that round
/// begins, the jobs borrow the counts of round 1.
template <class Tile>
__device__ __noinline__ void list_segments() {
  const auto& work = Tile::shared().work;
  const unsigned count = work.listed.counts->segments();
  for (unsigned s = (blockIdx.x * kThreads) + threadIdx.x; s < count; s += gridDim.x * kThreads) {
    const segments::LongSegment segment = work.listed.segments[s];
    if (segment.length > Tile::kCapacity) {
      list_range<Tile>(work, 0, segment.begin, segment.length);
      continue;
    }
    Task job{};
    job.source = job.destination = segment.begin;
    job.length = static_cast<std::uint16_t>(segment.length);
    work.jobs[atomicAdd(&work.counts[1].sorts, 1)] = job;
  }
}

/// Does those jobs, straight from the input.
template <class Tile>
__device__ __noinline__ void finish_segments() {
  auto& shared = Tile::shared();
  if (threadIdx.x == 0) {
    const auto& work = shared.work;
    shared.phase = {.tasks = work.jobs,
                    .forward_count = work.counts[1].sorts,
                    .count = work.counts[1].sorts,
                    .taken = &work.counts[1].jobs_taken,
                    .from = {work.input, work.input},
                    .from_table = nullptr,
                    .to = work.output};
  }
  work_through<Tile, false>([] { finish_job<Tile>(); });
}

}  // namespace upsweep::detail::sample

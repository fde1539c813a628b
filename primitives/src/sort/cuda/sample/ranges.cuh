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
  const unsigned count = Global(work.listed.counts)->segments();
  for (unsigned first = blockIdx.x * kThreads; first < count; first += gridDim.x * kThreads) {
    const unsigned s = first + threadIdx.x;
    const auto segment = s < count ? work.listed.segments[s] : segments::LongSegment{};
    if (segment.length > Tile::kCapacity) list_range<Tile>(work, 0, segment.begin, segment.length);
    const bool is_job = segment.length > 0 && segment.length <= Tile::kCapacity;
    const unsigned place = take_place(work.counts[1].sorts, is_job);
    if (is_job) {
      work.jobs[place] = {.source = segment.begin,
                          .destination = segment.begin,
                          .length = static_cast<std::uint16_t>(segment.length)};
    }
  }
}

/// Does those jobs, straight from the input.
template <class Tile>
__device__ void finish_segments() {
  auto& shared = Tile::shared();
  if (threadIdx.x == 0) {
    const auto& work = shared.work;
    shared.phase = {.tasks = work.jobs.get(),
                    .forward_count = work.counts[1].sorts,
                    .count = work.counts[1].sorts,
                    .taken = &work.counts[1].jobs_taken,
                    .from = {work.input, work.input},
                    .from_table = nullptr,
                    .to = work.output};
  }
  finish_phase<Tile>();
}

}  // namespace upsweep::detail::sample

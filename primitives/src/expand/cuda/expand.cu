// Writes out the ranks of runs.
#include "expand/cuda/runs.cuh"

namespace upsweep::detail {
namespace {

__global__ void __launch_bounds__(GridRuns::kThreads, GridRuns::kBlocksPerMultiprocessor)
    expand_counts(ExpandJob job, MeetingPlace* meeting, Fault bad_counts) {
  const GridRuns runs(job.runs, meeting->results);
  const bool fits = runs.total() <= job.runs.room;
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    *job.total = fits ? runs.total() : 0;
    if (!fits) bad_counts.raise();
  }
  if (!fits) return;
  runs.for_each([&](const GridRuns::Batch& batch) {
#pragma unroll
    for (unsigned k = 0; k < GridRuns::kItems; ++k) {
      if (batch.valid[k]) job.write(batch.places[k], batch.owners[k], batch.ranks[k]);
    }
  });
}

}  // namespace

void ExpandBackend::cuda(CudaQueue& queue, const ExpandJob& job) {
  launch(queue, expand_counts,
         GridRuns::shape(queue.gpu(), std::max(job.runs.length, job.runs.room)), job,
         queue.meeting_place(), queue.fault(job.runs.bad_counts));
}

}  // namespace upsweep::detail

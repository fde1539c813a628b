// Relaxes the edges that are the ranks of runs, and lists the targets that it lowers.
#include "expand/cuda/runs.cuh"

namespace upsweep::detail {
namespace {

using Counter = unsigned long long;  // NOLINT(google-runtime-int): as CUDA's atomics have it

struct Faults {
  Fault bad_offsets;
  Fault bad_target;
  Fault too_short;
};

/// Gathers a warp's part of the list, since a counter that all warps share takes additions slowly.
class WarpList {
 public:
  static constexpr unsigned kCapacity = 4 * kWarpSize;
  /// A block's shared memory.
  using Storage = std::uint64_t[GridRuns::kThreads / kWarpSize][kCapacity];

  __device__ WarpList(const NeighborJob& job, Counter* listed, Fault too_short)
      : job_(job), listed_(listed), too_short_(too_short) {}

  __device__ void add(bool wanted, std::uint64_t target) {
    const unsigned lanes = __ballot_sync(kFullWarp, wanted);
    if (wanted) waiting()[size_ + __popc(lanes & ((1U << lane_id()) - 1))] = target;
    size_ += __popc(lanes);
    if (size_ > kCapacity - kWarpSize) flush();
  }

  __device__ void flush() {
    if (size_ == 0) return;
    Counter first = 0;
    if (lane_id() == 0) {
      first = atomicAdd(listed_, size_);
      atomicAdd(reinterpret_cast<Counter*>(job_.count), size_);
    }
    first = __shfl_sync(kFullWarp, first, 0);
    __syncwarp();
    if (first + size_ > job_.room) {
      too_short_.raise();
    } else {
#pragma unroll 1
      for (unsigned i = lane_id(); i < size_; i += kWarpSize) {
        job_.lowered.set(first + i, waiting()[i]);
      }
    }
    __syncwarp();
    size_ = 0;
  }

 private:
  __device__ static std::uint64_t* waiting() {
    __shared__ Storage targets;
    return targets[warp_id()];
  }

  const NeighborJob& job_;
  Counter* listed_;
  Fault too_short_;
  unsigned size_ = 0;
};

/// The targets pass only once, and should not push the table out of the caches.
__device__ std::uint64_t stream_target(const NeighborJob& job, std::size_t edge) {
  return size_of(job.targets.type) == 8
             ? __ldcs(static_cast<const Counter*>(job.targets.data) + edge)
             : __ldcs(static_cast<const unsigned*>(job.targets.data) + edge);
}

template <class T>
__global__ void __launch_bounds__(GridRuns::kThreads, GridRuns::kBlocksPerMultiprocessor)
    relax_edges(NeighborJob job, MeetingPlace* meeting, Faults faults) {
  constexpr unsigned kItems = GridRuns::kItems;
  // The count may be the runs' limit, so it changes only once all have read that, and then by sums.
  const bool leads = blockIdx.x == 0 && threadIdx.x == 0;
  auto* listed = reinterpret_cast<Counter*>(meeting->results + MeetingPlace::kMaxBlocks);
  const Counter old_count = leads ? *job.count : 0;
  if (leads) *listed = 0;
  const GridRuns runs(job.runs, meeting->results);
  if (leads) atomicAdd(reinterpret_cast<Counter*>(job.count), -old_count);
  if (runs.total() > job.runs.room) return faults.bad_offsets.raise();

  T* table = static_cast<T*>(job.table.data);
  WarpList list(job, listed, faults.too_short);
  runs.for_each([&](const GridRuns::Batch& batch) {
    std::uint64_t targets[kItems];
    T values[kItems];
    T present[kItems];
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) {
      targets[k] = batch.valid[k] ? stream_target(job, batch.ranks[k]) : 0;
      values[k] = __ldg(static_cast<const T*>(job.values) + batch.owners[k]);
    }
    // Most values lose to what is there, and a look costs far less than an atomic operation.
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) {
      const bool inside = targets[k] < job.table.length;
      present[k] = batch.valid[k] && inside ? table[targets[k]] : values[k];
      if (batch.valid[k] && !inside) faults.bad_target.raise();
    }
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) {
      if (values[k] < present[k]) present[k] = atomicMin(table + targets[k], values[k]);
    }
#pragma unroll
    for (unsigned k = 0; k < kItems; ++k) list.add(values[k] < present[k], targets[k]);
  });
  list.flush();
}

}  // namespace

void ExpandBackend::cuda(CudaQueue& queue, const NeighborJob& job) {
  const std::size_t work = std::max(job.runs.length, job.targets.length);
  // NOLINTNEXTLINE(google-runtime-int): as CUDA's atomics have it
  launch(queue, job.table.type == Type::i32 ? relax_edges<int> : relax_edges<long long>,
         GridRuns::shape(queue.gpu(), work, sizeof(WarpList::Storage)), job, queue.meeting_place(),
         Faults{queue.fault(job.runs.bad_counts), queue.fault(NeighborJob::kBadTarget),
                queue.fault(NeighborJob::kTooShort)});
}

}  // namespace upsweep::detail

// Hands a phase's tasks to the blocks, each with its keys.
#pragma once

#include "sort/cuda/sample/gather.cuh"

namespace upsweep::detail::sample {

/// One warp reads a task, a word to a lane.
inline constexpr unsigned kTaskWords = sizeof(Task) / 4;

template <class Tile>
__device__ void request_task(unsigned slot, unsigned index) {
  auto& shared = Tile::shared();
  constexpr unsigned kKindWord = offsetof(Task, kind) / 4;
  static_assert(offsetof(Task, kind) % 4 == 0);
  if (lane_id() >= kTaskWords) return;
  auto* word = reinterpret_cast<std::uint32_t*>(shared.tasks + slot) + lane_id();
  if (index < shared.phase.count) {
    const unsigned forward = shared.phase.forward_count;
    const Task* task =
        index < forward ? shared.phase.tasks + index : shared.phase.tasks - 1 - (index - forward);
    request_one(word, reinterpret_cast<const std::uint32_t*>(task) + lane_id());
  } else {
    *word = lane_id() == kKindWord ? Task::kNone : 0;
  }
}

template <class Tile>
__device__ void move_task_up(unsigned slot) {
  if (threadIdx.x >= kTaskWords) return;
  auto* word = reinterpret_cast<std::uint32_t*>(Tile::shared().tasks + slot) + threadIdx.x;
  word[-static_cast<int>(kTaskWords)] = *word;
}

/// For a split of keys alone, which then needs no barrier of its own for it.
template <class Tile>
__device__ void clear_bin_counters() {
  if constexpr (!Tile::kPairs) {
#pragma unroll
    for (unsigned i = 0; i < kCounters / 4; i += kThreads)
      reinterpret_cast<uint4*>(Tile::shared().counters)[i + threadIdx.x] = {};
  }
}

/// Requests what task 1 needs and makes it task 0. The wait also serves to read the runs of task 2,
/// the thread's own of which is returned, and to take task 3; so a task waits for memory only once.
template <class Tile>
__device__ __noinline__ Run begin_task(Run first_run) {
  auto& shared = Tile::shared();
  const Task& task = shared.tasks[1];
  const Task& next = shared.tasks[2];
  constexpr unsigned kTaker = kWarps - 2;
  unsigned index = shared.phase.count;
  if (threadIdx.x == kTaker * kWarpSize && next.kind != Task::kNone)
    index = atomicAdd(shared.phase.taken, 1);

  if (task.length > 0 && task.kind != Task::kFill) {
    request_keys<Tile>(task, first_run);
    if (const auto& classifiers = shared.phase.classifiers; !classifiers.is_null()) {
      if (threadIdx.x == kWarpSize - 1)
        request_bulk<Tile>(&shared.classifier, classifiers + task.subject,
                           sizeof shared.classifier);
      clear_bin_counters<Tile>();
    }
  }
  const Run next_run = own_run(next, shared.phase.from_table, 0);
  move_task_up<Tile>(1);
  if (warp_id() == kTaker)
    request_task<Tile>(3, (2 * gridDim.x) + __shfl_sync(kFullWarp, index, 0));
  await_requests<Tile>();
  move_task_up<Tile>(2);
  move_task_up<Tile>(3);
  return next_run;
}

/// Calls `process()` for each task that the block takes, once its keys are in shared memory, and
/// in a split its classifier. One thread has just written the shared phase.
template <class Tile, class Process>
__device__ void work_through(Process process) {
  auto& shared = Tile::shared();
  // The copy engine is about to read what earlier phases wrote.
  cuda::ptx::fence_proxy_async(cuda::ptx::space_global);
  __syncthreads();
  if (warp_id() < 2) request_task<Tile>(1 + warp_id(), blockIdx.x + (warp_id() * gridDim.x));
  await_own_requests();
  release_tile();
  Run run = own_run(shared.tasks[1], shared.phase.from_table, 0);
  while (shared.tasks[1].kind != Task::kNone) {
    run = begin_task<Tile>(run);
    if (shared.tasks[0].length > 0) process();
    release_tile();
  }
}

}  // namespace upsweep::detail::sample

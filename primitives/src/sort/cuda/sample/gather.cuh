// Collects a task's elements from the runs that hold them.
#pragma once

#include "sort/cuda/sample/copies.cuh"

namespace upsweep::detail::sample {

/// The part of a tile that holds the bins from `first_bin` up to `end_bin`.
class Run {
 public:
  Run() = default;
  __device__ Run(unsigned begin, unsigned end) : bounds_(begin | end << 16) {}

  __device__ unsigned begin() const { return bounds_ & 0xffffU; }
  __device__ unsigned length() const { return (bounds_ >> 16) - begin(); }

 private:
  unsigned bounds_ = 0;
};

inline __device__ Run run_in(const std::uint16_t* table, std::size_t row, unsigned first_bin,
                             unsigned end_bin) {
  const std::uint16_t* ends = table + (row * kMaxBins);
  __builtin_assume(__isGlobal(ends));
  return {first_bin > 0 ? ends[first_bin - 1] : 0U, ends[end_bin - 1]};
}

/// Runs are handled kThreads at a time, in thread order but spread over all warps. This is the
/// row, counted from the task's first, that falls to the thread once `done` rows are done; or one
/// past the task's rows.
inline __device__ unsigned own_row(const Task& task, unsigned done) {
  const unsigned per_warp = (min(kThreads, task.rows - done) + kWarps - 1) / kWarps;
  return lane_id() < per_warp ? done + (warp_id() * per_warp) + lane_id() : task.rows;
}

inline __device__ Run own_run(const Task& task, const std::uint16_t* table, unsigned done) {
  const unsigned row = own_row(task, done);
  return row < task.rows ? run_in(table, task.first_row + row, task.first_bin, task.end_bin)
                         : Run{};
}

/// The nearest position that is inside the task, or at its end.
inline __device__ unsigned clipped(const Task& task, std::int64_t position) {
  return static_cast<unsigned>(min(max(position, 0L), std::int64_t{task.length}));
}

/// Enters the next kThreads runs of a task in the index, where the first of them is at position
/// `start`, and returns the position after the last. Ends with a barrier.
template <class Tile>
__device__ std::int64_t index_runs(const Task& task, unsigned done, Run run, std::int64_t start) {
  auto& runs = Tile::runs();
  if (threadIdx.x < std::size(runs.run_starts)) runs.run_starts[threadIdx.x] = 0;
  // One sum serves for both: lengths add up to under 2^23, and at most 511 runs come before any.
  constexpr unsigned kLengthBits = 23;
  constexpr unsigned kLengths = (1U << kLengthBits) - 1;
  const unsigned counted = run.length() > 0 ? 1U << kLengthBits : 0;
  unsigned total;
  const unsigned before = sum_before<Tile>(counted + run.length(), total);
  const std::int64_t own_start = start + (before & kLengths);
  const unsigned first = clipped(task, own_start);
  const unsigned end = clipped(task, own_start + run.length());
  if (first < end) {
    const unsigned number = before >> kLengthBits;
    const unsigned tile = (own_row(task, done) - done) * Tile::shared().work.tile_length;
    runs.offsets[number] = static_cast<unsigned>(tile + run.begin() - own_start);
    unsigned group = first / kWarpSize;
    if (first != clipped(task, start) && first % kWarpSize != 0) {
      atomicOr(&runs.run_starts[group++], 1U << (first % kWarpSize));
    }
    for (; group * kWarpSize < end; ++group) runs.first_runs[group] = number;
  }
  __syncthreads();
  return start + (total & kLengths);
}

/// Starts copying the task's elements from `array` to shared memory, in their order. Warps copy 32
/// positions at a time, however short or long the runs are. `again` says that the block's last
/// request was for the same task, whose runs may then still be in the index.
template <class Tile, class T>
__device__ void request_in_order(const Task& task, Run first_run, const T* array, T* to,
                                 bool again = false) {
  const T* from = array + task.source;
  if (task.rows == 0) return request_adjacent<Tile>(to, from, task.length);

  const auto& runs = Tile::runs();
  const unsigned through_lane = ~0U >> (kWarpSize - 1 - lane_id());
  auto passed = -static_cast<std::int64_t>(task.skip);
  for (unsigned done = 0;; from += kThreads * Tile::shared().work.tile_length) {
    const unsigned first = clipped(task, passed);
    if (again && task.rows <= kThreads) {
      passed = task.length;
    } else {
      const bool known = done == 0 && !again;
      const Run run = known ? first_run : own_run(task, Tile::shared().phase.from_table, done);
      passed = index_runs<Tile>(task, done, run, passed);
    }
    const unsigned end = clipped(task, passed);
    unsigned i = (first / kWarpSize * kWarpSize) + threadIdx.x;
    if (i < first) i += kThreads;
#pragma unroll 4
    for (; i < end; i += kThreads) {
      const unsigned group = i / kWarpSize;
      const unsigned run = runs.first_runs[group] + __popc(runs.run_starts[group] & through_lane);
      request_one(to + i, from + (runs.offsets[run] + i));
    }
    done += kThreads;
    if (done >= task.rows || end == task.length) return;
    __syncthreads();
  }
}

/// As request_in_order, but much cheaper: the aligned middle of each run goes to the front of the
/// tile as one bulk copy, and the few keys around it to the back. Not for kCopy.
template <class Tile, class Key>
__device__ void request_in_any_order(const Task& task, Run first_run, const Key* array, Key* to) {
  constexpr unsigned kPerVector = 16 / sizeof(Key);
  const auto request_run = [&](const Key* from, unsigned length) {
    if (length == 0) return;
    const unsigned head = min(
        length, static_cast<unsigned>(-reinterpret_cast<std::uintptr_t>(from) % 16 / sizeof(Key)));
    const unsigned middle = (length - head) / kPerVector * kPerVector;
    const unsigned fringe = length - middle;
    const unsigned claimed = atomicAdd(&Tile::shared().claimed, (fringe << 16) | middle);
    Key* back = to + task.length - (claimed >> 16) - fringe;
#pragma unroll 1
    for (unsigned i = 0; i < fringe; ++i) request_one(back + i, from + i + (i < head ? 0 : middle));
    request_bulk<Tile>(to + (claimed & 0xffffU), from + head, middle * sizeof(Key));
  };

  const Key* from = array + task.source;
  if (task.rows == 0 && threadIdx.x == 0) request_run(from, task.length);
  for (unsigned done = 0; done < task.rows; done += kThreads) {
    const Run run = done == 0 ? first_run : own_run(task, Tile::shared().phase.from_table, done);
    const unsigned row = own_row(task, done);
    const unsigned skip = row == 0 ? static_cast<unsigned>(task.skip) : 0;
    const unsigned leave = row + 1 == task.rows ? task.leave : 0;
    request_run(from + (std::size_t{row} * Tile::shared().work.tile_length) + run.begin() + skip,
                run.length() - skip - leave);
  }
}

/// Keeps the order only where it matters or where nothing is gained by giving it up.
template <class Tile>
__device__ void request_keys(const Task& task, Run first_run) {
  auto& shared = Tile::shared();
  const auto* array = shared.phase.from[task.rows > 0].keys;
  if (!Tile::kPairs && task.kind != Task::kCopy) {
    request_in_any_order<Tile>(task, first_run, array, shared.keys);
  } else {
    request_in_order<Tile>(task, first_run, array, shared.keys);
  }
}

/// Puts the values of the task at hand where its keys were, and waits for them.
template <class Tile>
__device__ __noinline__ void fetch_values() {
  auto& shared = Tile::shared();
  const Task& task = shared.tasks[0];
  release_tile();
  request_in_order<Tile>(task, {}, shared.phase.from[task.rows > 0].values, shared.values, true);
  await_requests<Tile>();
}

}  // namespace upsweep::detail::sample

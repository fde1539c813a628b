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

/// Starts copying the task's elements from `array` to shared memory, in their order. `again` says
/// that the block's last request was for the same task, whose runs may then still be listed.
///
/// Each group of 32 positions notes the run of its first position and where others begin, so that
/// warps copy whole groups, however short or long the runs are.
template <class Tile, class T>
__device__ void request_in_order(const Task& task, Run first_run, const T* array, T* to,
                                 bool again = false) {
  const T* from = array + task.source;
  if (task.rows == 0) return request_adjacent<Tile>(to, from, task.length);

  auto& runs = Tile::runs();
  const auto clipped = [&](std::int64_t position) {
    return static_cast<unsigned>(min(max(position, 0L), std::int64_t{task.length}));
  };
  auto passed = -static_cast<std::int64_t>(task.skip);
  for (unsigned done = 0;; from += kThreads * Tile::shared().work.tile_length) {
    unsigned first = 0;
    unsigned end = task.length;
    if (!again || task.rows > kThreads) {
      const Run run =
          done == 0 && !again ? first_run : own_run(task, Tile::shared().phase.from_table, done);
      if (threadIdx.x < std::size(runs.run_starts)) runs.run_starts[threadIdx.x] = 0;
      // Lengths sum to under 2^23, and at most 511 runs come before any.
      constexpr unsigned kLengthBits = 23;
      constexpr unsigned kLengths = (1U << kLengthBits) - 1;
      unsigned total;
      const unsigned before =
          sum_before<Tile>(run.length() + ((run.length() > 0 ? 1U : 0U) << kLengthBits), total);
      const std::int64_t start = passed + (before & kLengths);
      const unsigned own_first = clipped(start);
      const unsigned own_end = clipped(start + run.length());
      if (own_first < own_end) {
        const unsigned number = before >> kLengthBits;
        const unsigned row = own_row(task, done) - done;
        runs.offsets[number] =
            static_cast<unsigned>((row * Tile::shared().work.tile_length) + run.begin() - start);
        unsigned group = own_first / kWarpSize;
        if (own_first != clipped(passed) && own_first % kWarpSize != 0) {
          atomicOr(&runs.run_starts[group++], 1U << (own_first % kWarpSize));
        }
        for (; group * kWarpSize < own_end; ++group) runs.first_runs[group] = number;
      }
      first = clipped(passed);
      passed += total & kLengths;
      end = clipped(passed);
      __syncthreads();
    }
    const unsigned through_lane = ~0U >> (kWarpSize - 1 - lane_id());
    const auto source = [&](unsigned i) {
      const unsigned group = i / kWarpSize;
      const unsigned run = runs.first_runs[group] + __popc(runs.run_starts[group] & through_lane);
      return from + (runs.offsets[run] + i);
    };
    unsigned i = (first / kWarpSize * kWarpSize) + threadIdx.x;
    if (i < first) i += kThreads;
#pragma unroll 4
    for (; i < end; i += kThreads) request_one(to + i, source(i));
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

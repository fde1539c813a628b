// Collects a task's elements from the runs that hold them.
#pragma once

#include "sort/cuda/sample/copies.cuh"

namespace upsweep::detail::sample {

/// The number of the tile that `position` is in.
template <class Tile>
__device__ unsigned tile_at(std::uint64_t position) {
  return static_cast<unsigned>(__umul64hi(position, Tile::shared().work.tile_reciprocal));
}

template <class Tile>
__device__ unsigned tiles_in(std::uint64_t length) {
  return tile_at<Tile>(length + Tile::shared().work.tile_length - 1);
}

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

/// Starts copying each lane's piece of the tile in its `row`. The warp takes them one by one.
template <class Tile, class T>
__device__ void request_pieces(const T* tiles, unsigned row, Piece piece, T* to) {
  constexpr int kStep = 2 * kWarpSize;
  const unsigned source = (row * Tile::shared().work.tile_length) + piece.from;
  const unsigned span = piece.to | piece.length << 16;
  for (unsigned lanes = __ballot_sync(kFullWarp, piece.length > 0); lanes != 0;) {
    const unsigned lane = bit_width(lanes) - 1;
    lanes ^= 1U << lane;
    const unsigned their_span = __shfl_sync(kFullWarp, span, lane);
    const T* own_from = tiles + __shfl_sync(kFullWarp, source, lane) + lane_id();
    T* own_to = to + (their_span & 0xffffU) + lane_id();
    int left = static_cast<int>((their_span >> 16) - lane_id());
#pragma unroll 1
    do {
#pragma unroll
      for (int i = 0; i < kStep; i += kWarpSize) {
        if (i < left) request_one(own_to + i, own_from + i);
      }
      own_to += kStep;
      own_from += kStep;
      left -= kStep;
    } while (__any_sync(kFullWarp, left > 0));
  }
}

/// So few runs would leave most warps idle.
inline constexpr unsigned kFewRuns = 4;

/// The whole block takes the task's shared pieces one by one. Each is that of a warp's first lane.
template <class Tile, class T>
__device__ void request_long_pieces(const Task& task, const T* tiles, T* to) {
  __syncthreads();
#pragma unroll 1
  for (unsigned row = 0; row < task.rows; ++row, tiles += Tile::shared().work.tile_length) {
    const Piece piece = Tile::shared().pieces[row * kWarpSize];
    for (unsigned done = 0; done < piece.length; done += kThreads) {
      const unsigned i = done + threadIdx.x;
      if (i < piece.length) request_one(to + piece.to + i, tiles + piece.from + i);
    }
  }
}

/// Starts copying the task's elements from `array` to shared memory, in their order. `again` says
/// that the block's last request was for the same task, whose pieces may then still be known.
template <class Tile, class T>
__device__ void request_in_order(const Task& task, Run first_run, const T* array, T* to,
                                 bool again = false) {
  auto& shared = Tile::shared();
  const T* tiles = array + task.source;
  if (task.rows == 0) return request_adjacent<Tile>(to, tiles, task.length);

  auto passed = -static_cast<std::int64_t>(task.skip);
  for (unsigned done = 0;; tiles += kThreads * shared.work.tile_length) {
    Piece piece;
    if (again && task.rows <= kThreads) {
      piece = shared.pieces[threadIdx.x];
    } else {
      const Run run =
          done == 0 && !again ? first_run : own_run(task, shared.phase.from_table, done);
      unsigned total;
      const std::int64_t start = passed + sum_before<Tile>(run.length(), total);
      passed += total;
      const unsigned first = clipped(task, start);
      piece = {static_cast<std::uint16_t>(run.begin() + first - start),
               static_cast<std::uint16_t>(first),
               static_cast<std::uint16_t>(clipped(task, start + run.length()) - first)};
      if constexpr (Tile::kPairs) shared.pieces[threadIdx.x] = piece;
    }
    if (Tile::kPairs && task.rows <= kFewRuns) return request_long_pieces<Tile>(task, tiles, to);
    request_pieces<Tile>(tiles, own_row(task, done) - done, piece, to);
    done += kThreads;
    if (done >= task.rows || passed >= task.length) return;
    __syncthreads();
  }
}

/// As request_in_order, but cheaper for long runs: the aligned middle of each run goes to the front
/// of the tile as one bulk copy, and the few keys around it to the back. Not for kCopy.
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
  const auto* array = shared.phase.from[task.rows > 0].keys.get();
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
  request_in_order<Tile>(task, {}, shared.phase.from[task.rows > 0].values.get(), shared.values,
                         true);
  await_requests<Tile>();
}

}  // namespace upsweep::detail::sample

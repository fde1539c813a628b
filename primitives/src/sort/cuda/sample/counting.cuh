// The parts of a counting sort in shared memory, with the tile in the threads' registers.
#pragma once

#include "sort/cuda/sample/block.cuh"

namespace upsweep::detail::sample {

/// The idle counters have the numbers from -32 to -1.
template <class Tile>
__device__ std::uint32_t* counter_at(unsigned number) {
  return Tile::shared().counters + static_cast<int>(number);
}

/// A bit for each lane whose value is not that of the lane before.
inline __device__ unsigned run_starts(unsigned value) {
  return __ballot_sync(kFullWarp, __shfl_up_sync(kFullWarp, value, 1) != value) | 1;
}

/// As if each lane added 1 to its counter, with one addition for each run of lanes that share one.
template <class Tile>
__device__ unsigned count_by_runs(unsigned counter) {
  const unsigned ends = (run_starts(counter) >> 1) | (1U << 31);
  const unsigned from_own = ends >> lane_id();
  const unsigned still_to_come = __ffs(from_own) - 1;
  // The last lane of a run adds for all of it.
  const unsigned length = lane_id() + 1 - (32 - __clz(ends & ((1U << lane_id()) - 1)));
  unsigned last = 0;
  if (still_to_come == 0) last = atomicAdd(counter_at<Tile>(counter), length) + length - 1;
  return __shfl_sync(kFullWarp, last, lane_id() + still_to_come) - still_to_come;
}

/// A thread's part of a tile. Each warp takes a stretch, and its lanes take turns inside it.
///
/// A branch per item would cost more than the work on it. So items come in whole groups, and those
/// beyond the tile's end go through the motions without effect.
template <class Tile>
class Share {
 public:
  __device__ explicit Share(unsigned length) {
    constexpr unsigned kPerGroup = Tile::kGroup * kWarpSize;
    const int stretch = (length + (kWarps * kPerGroup) - 1) / (kWarps * kPerGroup) * kPerGroup;
    const int start = static_cast<int>(warp_id()) * stretch;
    warp_length_ = min(stretch, static_cast<int>(length) - start);
    own_length_ = warp_length_ - static_cast<int>(lane_id());
    first_ = start + lane_id();
  }

  /// Inside the tile's capacity even for an item that the thread does not have.
  __device__ unsigned position(int item) const { return first_ + (item * kWarpSize); }
  __device__ bool has(int item) const { return item * static_cast<int>(kWarpSize) < own_length_; }

  /// Writes `filler` to the positions of the items that the warp's lanes do not have.
  template <class T>
  __device__ void pad(T* elements, T filler) const {
    constexpr int kPerGroup = Tile::kGroup * kWarpSize;
    if (warp_length_ <= 0) return;
    const int padded = (warp_length_ + kPerGroup - 1) / kPerGroup * kPerGroup;
#pragma unroll 1
    for (int i = warp_length_ + lane_id(); i < padded; i += kWarpSize)
      elements[first_ - lane_id() + i] = filler;
    __syncwarp();
  }

  /// Adds 1 to a shared counter if the thread has the item, and returns its old value.
  __device__ unsigned count(int item, unsigned counter) const {
    return atomicAdd(counter_at<Tile>(counter_or_idle(item, counter)), 1);
  }

  /// Calls `body(first_item)` for each group in which some lane of the warp has an item.
  template <class Body>
  __device__ void for_each_group(Body body) const {
#pragma unroll
    for (int first = 0; first < Tile::kItems; first += Tile::kGroup) {
      if (first * static_cast<int>(kWarpSize) >= warp_length_) break;
      body(first);
    }
  }

  /// Calls `body(item)` for every item of those groups.
  template <class Body>
  __device__ void for_each(Body body) const {
    for_each_group([&](int first) {
#pragma unroll
      for (int item = first; item < first + Tile::kGroup; ++item) body(item);
    });
  }

  /// Draws each item's position from `counter(item)`, and calls `put(item, position)`.
  template <class Counter, class Put>
  __device__ void place(Counter counter, Put put) const {
    for_each_group([&](int first) {
      unsigned positions[Tile::kGroup];
      // Lanes that draw from one counter go one by one, which would make ordered input slow.
      if (__popc(run_starts(counter_or_idle(first, counter(first)))) > kWarpSize / 2) {
#pragma unroll
        for (int i = 0; i < Tile::kGroup; ++i) positions[i] = count(first + i, counter(first + i));
      } else {
#pragma unroll
        for (int i = 0; i < Tile::kGroup; ++i) {
          positions[i] = count_by_runs<Tile>(counter_or_idle(first + i, counter(first + i)));
        }
      }
#pragma unroll
      for (int i = 0; i < Tile::kGroup; ++i) {
        if (has(first + i)) put(first + i, positions[i]);
      }
    });
  }

 private:
  __device__ unsigned counter_or_idle(int item, unsigned counter) const {
    return has(item) ? counter : lane_id() - kWarpSize;
  }

  unsigned first_;
  int warp_length_;
  int own_length_;
};

/// The same value in every lane, which the compiler then cannot recognise. What was computed from
/// it is computed again, instead of being kept in more registers than a thread has.
inline __device__ unsigned afresh(unsigned value) { return __shfl_sync(kFullWarp, value, 0); }

/// 16-bit numbers, two to a register. Set them in ascending order.
template <int Count>
class Halves {
 public:
  __device__ void set(int i, unsigned number) {
    words_[i / 2] = i % 2 == 0 ? number : __byte_perm(words_[i / 2], number, 0x5410);
  }
  __device__ unsigned operator[](int i) const {
    return i % 2 == 0 ? words_[i / 2] & 0xffffU : words_[i / 2] >> 16;
  }

 private:
  unsigned words_[Count / 2] = {};
};

/// `counters` has a row of `columns` for each warp. Turns the counts into starting positions, for
/// the elements of a column in the order of their warps. Thread `c` gets the end of column `c`.
template <class Tile>
__device__ unsigned counts_to_positions(std::uint32_t* counters, unsigned stride, unsigned columns,
                                        unsigned& column_total) {
  std::uint32_t* column = counters + threadIdx.x;
  column_total = 0;
  if (threadIdx.x < columns) {
#pragma unroll
    for (unsigned warp = 0; warp < kWarps; ++warp) column_total += column[warp * stride];
  }
  unsigned position = sum_before<Tile>(column_total);
  if (threadIdx.x < columns) {
#pragma unroll
    for (unsigned warp = 0; warp < kWarps; ++warp) {
      const unsigned count = column[warp * stride];
      column[warp * stride] = position;
      position += count;
    }
  }
  return position;
}

/// Zeroes the warp's own row of counters, and returns the number of its first.
inline __device__ unsigned cleared_row(std::uint32_t* counters, unsigned stride, unsigned columns) {
  std::uint32_t* row = counters + (warp_id() * stride);
  for (unsigned i = 4 * lane_id(); i < columns; i += 4 * kWarpSize) {
    *reinterpret_cast<uint4*>(row + i) = {};
  }
  __syncwarp();
  return warp_id() * stride;
}

}  // namespace upsweep::detail::sample

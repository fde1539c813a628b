// A thread's part of a tile, which it keeps in registers.
#pragma once

#include <type_traits>

#include "sort/cuda/sample/block.cuh"

namespace upsweep::detail::sample {

/// Items that a thread works on side by side.
template <int Count>
struct Group {
  static constexpr int kCount = Count;
  int first;

  /// Calls `body(item, index in the group)`.
  template <class Body>
  __device__ void for_each(Body body) const {
#pragma unroll
    for (int k = 0; k < Count; ++k) body(first + k, k);
  }
};

/// Each warp takes a stretch of the tile, and its lanes take turns inside it.
///
/// A test per item would cost as much as the work on it. So all warps take equally many whole
/// groups, and only in one last group may a thread lack items.
template <class Tile>
class Share {
  static constexpr int kWhole = 4;
  static constexpr int kLast = kWhole + (Tile::kItems % kWhole);
  static constexpr int kBeforeLast = Tile::kItems - kLast;

 public:
  __device__ explicit Share(unsigned length) {
    const unsigned beyond_last = max(length, kLast * kThreads) - (kLast * kThreads);
    whole_items_ = (beyond_last + (kWhole * kThreads) - 1) / (kWhole * kThreads) * kWhole;
    const unsigned warp = uniform(warp_id());
    const unsigned rest = length - (whole_items_ * kThreads);
    const unsigned rest_before = min(rest, warp * kLast * kWarpSize);
    first_ = (warp * whole_items_ * kWarpSize) + rest_before + lane_id();
    rest_ = rest - rest_before;
  }

  __device__ bool has(int item) const {
    return item < kBeforeLast || ((item - kBeforeLast) * kWarpSize) + lane_id() < rest_;
  }

  /// For an item that the thread lacks, that of the tile's first element.
  __device__ unsigned position(int item) const {
    if (item < kBeforeLast) return first_ + (item * kWarpSize);
    return has(item) ? first_ + ((whole_items_ + item - kBeforeLast) * kWarpSize) : 0;
  }

  /// Calls `body(group)` for each group in which some lane of the warp has an item, in order.
  template <class Body>
  __device__ void for_each_group(Body body) const {
#pragma unroll
    for (int first = 0; first < kBeforeLast; first += kWhole) {
      if (first >= static_cast<int>(whole_items_)) break;
      body(Group<kWhole>{first});
    }
    if (rest_ > 0) body(Group<kLast>{kBeforeLast});
  }

  /// Calls `body(item)` for every item of those groups.
  template <class Body>
  __device__ void for_each(Body body) const {
    for_each_group([&](auto group) { group.for_each([&](int item, int) { body(item); }); });
  }

 private:
  unsigned whole_items_;
  unsigned first_;
  /// The elements in the last groups of this warp and later ones.
  unsigned rest_;
};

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

}  // namespace upsweep::detail::sample

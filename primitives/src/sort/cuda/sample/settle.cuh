// Odd-even transposition: finishes a tile that is nearly in order, and proves that it is.
#pragma once

#include "sort/cuda/sample/block.cuh"

namespace upsweep::detail::sample {

/// Adjacent elements that move with the widest loads and stores that their size allows.
template <class T, int Count>
struct alignas(std::min<std::size_t>(16, (sizeof(T) * Count) & -(sizeof(T) * Count))) Adjacent {
  T at[Count];
};

/// The thread's own when each takes `kItems` adjacent elements.
template <class Tile, class T>
__device__ Adjacent<T, Tile::kItems>& own_adjacent(T* elements) {
  return reinterpret_cast<Adjacent<T, Tile::kItems>*>(elements)[threadIdx.x];
}

/// A key, and for pairs the origin that breaks ties.
template <class Tile, class Key = typename Tile::Key>
struct Ranked {
  Key key;
  [[no_unique_address]] std::conditional_t<Tile::kPairs, unsigned, Nothing> origin;

  static __device__ Ranked at(unsigned position) {
    auto& shared = Tile::shared();
    Ranked ranked{shared.keys[position], {}};
    if constexpr (Tile::kPairs) ranked.origin = shared.sort.origins[position];
    return ranked;
  }

  __device__ bool operator<(const Ranked& other) const {
    if constexpr (!Tile::kPairs) {
      return key < other.key;
    } else if constexpr (sizeof(Key) == 4) {
      return ((std::uint64_t{key} << 32) | origin) <
             ((std::uint64_t{other.key} << 32) | other.origin);
    } else {
      return (key < other.key) | ((key == other.key) & (origin < other.origin));
    }
  }

  __device__ void order_with(Ranked& next) {
    const Ranked self = *this;
    if constexpr (Tile::kPairs) {
      const bool swap = next < self;
      key = swap ? next.key : self.key;
      origin = swap ? next.origin : self.origin;
      next.key = swap ? self.key : next.key;
      next.origin = swap ? self.origin : next.origin;
    } else {
      key = min(self.key, next.key);
      next.key = max(self.key, next.key);
    }
  }
};

/// The thread's adjacent elements of the tile, with the highest possible ones beyond its end.
template <class Tile>
class Stretch {
 public:
  static constexpr int kItems = Tile::kItems;

  __device__ explicit Stretch(unsigned length)
      : first_(threadIdx.x * kItems),
        active_(first_ < length),
        has_next_(first_ + kItems < length) {
    auto& shared = Tile::shared();
#pragma unroll 1
    for (unsigned padding = length; active_ && padding < first_ + kItems; ++padding) {
      shared.keys[padding] = ~typename Tile::Key{0};
      if constexpr (Tile::kPairs) shared.sort.origins[padding] = 0xffff;
    }
    const auto keys = own_adjacent<Tile>(shared.keys);
#pragma unroll
    for (int i = 0; i < kItems; ++i) items_[i].key = keys.at[i];
    if constexpr (Tile::kPairs) {
      const auto origins = own_adjacent<Tile>(shared.sort.origins);
#pragma unroll
      for (int i = 0; i < kItems; ++i) items_[i].origin = origins.at[i];
    }
  }

  __device__ bool has_descent() const {
    bool descends = has_next_ && Ranked<Tile>::at(first_ + kItems) < items_[kItems - 1];
#pragma unroll
    for (int i = 1; i < kItems; ++i) descends |= items_[i] < items_[i - 1];
    return active_ && descends;
  }

  /// Whether some key is so far from its place that transposition is the wrong tool.
  __device__ bool has_long_descent() const { return active_ && items_[kItems - 1] < items_[1]; }

  /// Orders the pairs that begin at even positions, and then those at odd ones. If `watch`, returns
  /// false when the latter were in order already; if so for all threads, the tile is sorted.
  /// A barrier must follow.
  __device__ bool transpose(bool watch) {
    auto* fronts = reinterpret_cast<Ranked<Tile>*>(Tile::shared().sort.counters);
    auto* backs = fronts + kThreads;
    static_assert(2 * kThreads * sizeof *fronts <= sizeof Tile::shared().sort.counters);
    if (active_) {
#pragma unroll
      for (int i = 0; i < kItems; i += 2) items_[i].order_with(items_[i + 1]);
      fronts[threadIdx.x] = items_[0];
      backs[threadIdx.x] = items_[kItems - 1];
    }
    __syncthreads();
    if (!active_) return false;

    bool moved = !watch;
    if (watch) {
#pragma unroll
      for (int i = 1; i < kItems - 1; i += 2) moved |= items_[i + 1] < items_[i];
    }
#pragma unroll
    for (int i = 1; i < kItems - 1; i += 2) items_[i].order_with(items_[i + 1]);
    if (first_ > 0) Ranked<Tile>(backs[threadIdx.x - 1]).order_with(items_[0]);
    if (has_next_) {
      Ranked<Tile> next = fronts[threadIdx.x + 1];
      moved |= next < items_[kItems - 1];
      items_[kItems - 1].order_with(next);
    }
    return moved;
  }

  __device__ void write_back() const {
    if (!active_) return;
    Adjacent<typename Tile::Key, kItems> keys;
#pragma unroll
    for (int i = 0; i < kItems; ++i) keys.at[i] = items_[i].key;
    own_adjacent<Tile>(Tile::shared().keys) = keys;
    if constexpr (Tile::kPairs) {
      Adjacent<std::uint16_t, kItems> origins;
#pragma unroll
      for (int i = 0; i < kItems; ++i) origins.at[i] = static_cast<std::uint16_t>(items_[i].origin);
      own_adjacent<Tile>(Tile::shared().sort.origins) = origins;
    }
  }

 private:
  unsigned first_;
  bool active_;
  bool has_next_;
  Ranked<Tile> items_[kItems];
};

/// Needs a barrier before it, and ends with one.
template <class Tile>
__device__ __noinline__ bool is_sorted(unsigned length) {
  return __syncthreads_or(Stretch<Tile>(length).has_descent()) == 0;
}

/// Sorts the tile if no key is more than about 20 places off, or with `to_the_end` in any case.
/// Returns whether it is sorted. The first `sure_rounds` do not look whether they were needed.
/// Needs a barrier before it, and ends with one.
template <class Tile>
__device__ __noinline__ bool settle(unsigned length, int sure_rounds, bool to_the_end) {
  constexpr int kRounds = 10;
  Stretch<Tile> stretch(length);
  bool sorted = false;
#pragma unroll 1
  for (int round = 0; !sorted && (to_the_end || round < kRounds); ++round) {
    sorted = __syncthreads_or(stretch.transpose(round >= sure_rounds)) == 0;
    if (!to_the_end && round % 4 == 1 && __syncthreads_or(stretch.has_long_descent())) break;
  }
  stretch.write_back();
  __syncthreads();
  return sorted;
}

/// Sorts words that are expected to be in order already: quick if they are, and slow if not.
/// Needs a barrier before it, and ends with one.
template <class Tile>
__device__ void ensure_ascending(std::uint32_t* words, unsigned length) {
  const unsigned first = threadIdx.x * Tile::kItems;
  const int remaining = static_cast<int>(length - first);
  for (;;) {
    const auto own = own_adjacent<Tile>(words);
    bool descends = remaining > 0 && first > 0 && own.at[0] < words[first - 1];
#pragma unroll
    for (int i = 1; i < Tile::kItems; ++i)
      descends |= (i < remaining) & (own.at[i] < own.at[i - 1]);
    if (__syncthreads_or(descends) == 0) return;

#pragma unroll 1
    for (unsigned parity = 0; parity < 2; ++parity) {
#pragma unroll 1
      for (unsigned i = (2 * threadIdx.x) + parity; i + 1 < length; i += 2 * kThreads) {
        const std::uint32_t lower = min(words[i], words[i + 1]);
        words[i + 1] = max(words[i], words[i + 1]);
        words[i] = lower;
      }
      __syncthreads();
    }
  }
}

}  // namespace upsweep::detail::sample

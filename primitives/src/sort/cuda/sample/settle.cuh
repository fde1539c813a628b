// Finishes a tile whose words are nearly in order, and checks that they are.
#pragma once

#include <cuda/std/utility>

#include "sort/cuda/sample/block.cuh"

namespace upsweep::detail::sample {

/// The thread's own when each takes `kItems` adjacent words, with `filler` beyond the tile's end.
template <class Tile>
struct Stretch {
  static constexpr int kItems = Tile::kItems;

  Adjacent<Word, kItems> words;
  /// How many of the tile's words there are from the thread's first on; may be negative.
  int remaining;
  /// Whether any thread of the warp has a word.
  bool active;

  static __device__ unsigned first() { return threadIdx.x * kItems; }
  static __device__ auto& home() { return own_adjacent<kItems>(Tile::words()); }

  __device__ Stretch(unsigned length, Word filler)
      : words(home()), remaining(static_cast<int>(length - first())) {
    const auto from_warp = static_cast<int>(uniform(length - (warp_id() * kWarpSize * kItems)));
    active = from_warp > 0;
    if (from_warp >= static_cast<int>(kWarpSize * kItems)) return;
#pragma unroll
    for (int i = 0; i < kItems; ++i) words.at[i] = i < remaining ? words.at[i] : filler;
  }
};

struct Neighbours {
  Word before;
  Word after;
};

/// The `back` of the thread before and the `front` of the one after, with one barrier. The block's
/// first thread gets its own front, and its last its own back. `turn` must alternate.
template <class Tile>
__device__ Neighbours exchange(Word front, Word back, unsigned turn) {
  Word* edges = Tile::shared().edges[turn % 2];
  const bool is_first = lane_id() == 0;
  const bool is_last = lane_id() == kWarpSize - 1;
  const int own = static_cast<int>(2 * warp_id()) + (is_first ? 0 : 1);
  if (is_first || is_last) edges[own] = is_first ? front : back;
  const Word before = __shfl_up_sync(kFullWarp, back, 1);
  const Word after = __shfl_down_sync(kFullWarp, front, 1);
  __syncthreads();
  const Word beyond = edges[min(max(own + (is_first ? -1 : 1), 0), 2 * int{kWarps} - 1)];
  return {is_first ? beyond : before, is_last ? beyond : after};
}

/// Odd-even transposition. Sorts words that are in order but for the insides of bins, of which the
/// `fullest` has so many. Needs a barrier before it, and ends with one.
template <class Tile>
__device__ __noinline__ void settle(unsigned length, unsigned fullest) {
  constexpr int kLast = Tile::kItems - 1;
  Stretch<Tile> stretch(length, ~Word{0});
  auto& words = stretch.words.at;
  const auto order_pairs_from = [&](int first) {
#pragma unroll
    for (int i = first; i < kLast; i += 2) {
      const Word lower = min(words[i], words[i + 1]);
      words[i + 1] = max(words[i], words[i + 1]);
      words[i] = lower;
    }
  };
#pragma unroll 1
  for (unsigned rounds = (fullest + 1) / 2; rounds > 0; --rounds) {
    const Neighbours neighbours = exchange<Tile>(words[0], words[kLast], rounds);
    if (!stretch.active) continue;
    words[0] = max(words[0], neighbours.before);
    words[kLast] = min(words[kLast], neighbours.after);
    order_pairs_from(1);
    order_pairs_from(0);
  }
  if (stretch.active) stretch.home() = stretch.words;
  __syncthreads();
}

/// Whether `rank(word)` never descends. Needs a barrier before it, and ends with one.
template <class Tile, class Rank>
__device__ bool ascends(unsigned length, Rank rank) {
  const Word* words = Tile::words();
  const Stretch<Tile> stretch(length, words[length - 1]);
  bool descends = false;
  if (stretch.active) {
    auto later = rank(words[min(stretch.first() + Tile::kItems, length - 1)]);
#pragma unroll
    for (int i = Tile::kItems - 1; i >= 0; --i) {
      const auto own = rank(stretch.words.at[i]);
      descends |= later < own;
      later = own;
    }
  }
  return !block_any(descends);
}

/// Sorts by `rank(word)`, stably and very slowly: the repair for atomics out of lane order.
template <class Tile, class Rank>
__device__ __noinline__ void repair(unsigned length, Rank rank) {
  Word* words = Tile::words();
#pragma unroll 1
  for (unsigned phase = 0; phase < length; ++phase) {
#pragma unroll 1
    for (unsigned i = (2 * threadIdx.x) + (phase % 2); i + 1 < length; i += 2 * kThreads) {
      if (rank(words[i + 1]) < rank(words[i])) cuda::std::swap(words[i], words[i + 1]);
    }
    __syncthreads();
  }
}

/// Sorts by `rank(word)` each run of words that are equal but for their origins. Returns false if
/// one was too long for that. Needs a barrier before it, and ends with one.
template <class Tile, class Rank>
__device__ bool sort_ties(unsigned length, Rank rank) {
  constexpr int kItems = Tile::kItems;
  constexpr int kLongest = 12;
  static_assert(kItems >= kLongest && kItems + kLongest <= 32);
  Word* words = Tile::words();
  const Stretch<Tile> stretch(length, 0);
  const unsigned first = stretch.first();
  const auto tie = [](Word a, Word b) { return (a ^ b) <= kOriginMask; };

  // A bit for each word that ties with the next.
  unsigned ties = 0;
  Word later = words[min(first + kItems, length - 1)];
#pragma unroll
  for (int i = kItems - 1; i >= 0; --i) {
    if (tie(stretch.words.at[i], later)) ties |= 1U << i;
    later = stretch.words.at[i];
  }
  ties &= (1U << min(max(stretch.remaining - 1, 0), kItems)) - 1;
  const Neighbours neighbours = exchange<Tile>(ties, ties, 0);
  unsigned starts = ties & ~((ties << 1) | (first > 0 ? neighbours.before >> (kItems - 1) : 0));
  ties |= neighbours.after << kItems;

  bool too_long = false;
#pragma unroll 1
  for (; starts != 0; starts &= starts - 1) {
    const int start = __ffs(starts) - 1;
    const int count = __ffs(~(ties >> start));
    too_long |= count > kLongest;
    Word* run = words + first + start;
#pragma unroll 1
    for (int i = 1; i < min(count, kLongest); ++i) {
#pragma unroll 1
      for (int k = i; k > 0 && rank(run[k]) < rank(run[k - 1]); --k)
        cuda::std::swap(run[k], run[k - 1]);
    }
  }
  return !block_any(too_long);
}

}  // namespace upsweep::detail::sample

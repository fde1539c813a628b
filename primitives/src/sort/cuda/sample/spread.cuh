// Turns a tile's keys into words, and sorts even ones nearly in one step.
#pragma once

#include "sort/cuda/sample/counting.cuh"
#include "sort/cuda/sample/linear_map.cuh"

namespace upsweep::detail::sample {

inline constexpr int kSpreadBinsPerThread = 14;
inline constexpr unsigned kSpreadBins = kSpreadBinsPerThread * kThreads;
/// A fuller bin takes longer to settle than the tile takes to sort by digits.
inline constexpr unsigned kFullestToSettle = 32;
inline constexpr unsigned kNotSpread = ~0U;

/// An unstable counting sort of words up to `highest` into so many bins that few share one.
/// Returns how many the fullest has. The counters must be zero.
template <class Tile>
__device__ unsigned spread(const Share<Tile>& share, const Word (&words)[Tile::kItems],
                           Word highest) {
  auto& shared = Tile::shared();
  unsigned scale = make_linear_map(highest, kSpreadBins).scale;
  const auto counter = [&](int i) { return 4 * __umulhi(words[i], scale); };
  share.for_each([&](int i) { add_to<Tile>(or_idle(share, i, counter(i)), 1); });
  __syncthreads();

  auto& home = own_adjacent<kSpreadBinsPerThread>(shared.counters);
  auto counts = home;
  unsigned fullest = 0;
#pragma unroll
  for (const unsigned count : counts.at) fullest = max(fullest, count);
  fullest = __reduce_max_sync(kFullWarp, fullest);
  if (lane_id() == 0) atomicMax(&shared.fullest, fullest);
  const unsigned before = sum_before<Tile>(sum_of(counts.at));
  fullest = shared.fullest;
  // Keys alone may still come out sorted, if they only repeat.
  if (Tile::kIndexed && fullest > kFullestToSettle) return kNotSpread;
  counts_to_places<Word>(counts.at, before);
  home = counts;
  __syncthreads();
  scale = afresh(scale);
  scatter_words<false>(share, words, counter);
  return fullest;
}

struct Spread {
  /// Of the keys' offsets from the shared `base`, in bits.
  std::uint8_t width;
  /// Whether words order as their keys do, even where they differ only in their origins.
  bool exact;
  /// The words in the fullest bin, if that may be out of order; or kNotSpread.
  unsigned fullest;
};

/// Sets the shared `base`, makes the words, and spreads them unless the keys are `uneven`. Keys
/// that are their own words become offsets from the base. Ends with a barrier.
template <class Tile, class Key = typename Tile::Key>
__device__ __noinline__ Spread spread_keys(unsigned length, bool uneven) {
  auto& shared = Tile::shared();
  const Share<Tile> share(length);
  const KeyOrder<Key> order = shared.work.order;
  Key codes[Tile::kItems] = {};
  Extent<Key> own;
  share.for_each([&](int i) {
    codes[i] = order.encode(shared.keys[share.position(i)]);
    own.include(codes[i]);
  });
  own_adjacent<kSpreadBinsPerThread>(shared.counters) = {};
  if (threadIdx.x == 0) shared.fullest = 0;
  const auto [lowest, highest] = block_extent<Tile>(own);
  const bool narrow = highest - lowest < (Tile::kIndexed ? kPrefixes : kSpreadBins) - 8;
  const Key base = narrow ? lowest - 1 : lowest;  // see make_linear_map
  if (threadIdx.x == 0) shared.base = base;
  const auto width = static_cast<std::uint8_t>(bit_width(highest - base));

  const bool all_equal = lowest == highest;
  if (all_equal || (uneven && (Tile::kIndexed || !narrow))) {
    share.for_each([&](int i) {
      if (!share.has(i)) return;
      Tile::words()[share.position(i)] = Tile::kIndexed ? share.position(i) : codes[i] - base;
    });
    __syncthreads();
    return {width, true, all_equal ? 0 : kNotSpread};
  }
  if constexpr (Tile::kIndexed) {
    const LinearMap<Key> map = make_linear_map<Key>(highest - base, kPrefixes);
    const auto word_of = [&](Key code, unsigned origin) {
      return (__umulhi(place_of<Key>(map, code - base), map.scale) << kOriginBits) + origin;
    };
    Word words[Tile::kItems] = {};
    share.for_each([&](int i) { words[i] = word_of(codes[i], share.position(i)); });
    return {width, narrow, spread(share, words, word_of(highest, length))};
  } else {
    share.for_each([&](int i) { codes[i] -= base; });
    const unsigned fullest = spread(share, codes, highest - base);
    return {width, true, narrow ? 0 : fullest};
  }
}

}  // namespace upsweep::detail::sample

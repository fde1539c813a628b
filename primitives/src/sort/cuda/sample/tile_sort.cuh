// Sorts one tile in shared memory: in one step if its keys are even, and else digit by digit.
#pragma once

#include "sort/cuda/sample/settle.cuh"
#include "sort/cuda/sample/spread.cuh"

namespace upsweep::detail::sample {

inline constexpr int kDigitBits = 9;
static_assert(1U << kDigitBits == kMaxBins && 2 * kDigitBits + kOriginBits == 32);

/// A key's code, and a position that breaks ties.
template <class Key>
struct Ranked {
  Key code;
  unsigned position;

  __device__ bool operator<(const Ranked& other) const {
    using Joined = std::conditional_t<sizeof(Key) == 4, std::uint64_t, unsigned __int128>;
    return ((Joined{code} << 32) | position) < ((Joined{other.code} << 32) | other.position);
  }
};

/// Gives words what they must ascend by in a sorted tile.
template <class Tile, class Key = typename Tile::Key>
struct Ranking {
  KeyOrder<Key> order = Tile::shared().work.order;

  __device__ auto operator()(Word word) const {
    if constexpr (Tile::kPairs) {
      return Ranked<Key>{order.encode(Tile::shared().keys[origin_of(word)]), origin_of(word)};
    } else if constexpr (Tile::kIndexed) {
      return order.encode(Tile::shared().keys[origin_of(word)]);
    } else {
      return word;
    }
  }
};

template <class Tile>
__device__ __noinline__ bool is_sorted(unsigned length) {
  return ascends<Tile>(length, Ranking<Tile>());
}

template <class Tile>
__device__ __noinline__ bool settle_ties(unsigned length) {
  return sort_ties<Tile>(length, Ranking<Tile>());
}

/// Gives each word its key's offset from bit `shift` on. If `anew`, also restores the input order.
template <class Tile>
__device__ __noinline__ void load_digits(unsigned length, int shift, bool anew) {
  auto& shared = Tile::shared();
  auto order = shared.work.order;
  order.rotation -= shared.base;
  const Share<Tile> share(length);
  share.for_each_group([&](auto group) {
    Word words[decltype(group)::kCount];
    group.for_each([&](int i, int k) {
      const unsigned position = share.position(i);
      const unsigned origin = anew || !share.has(i) ? position : origin_of(shared.words[position]);
      words[k] =
          (static_cast<Word>(order.encode(shared.keys[origin]) >> shift) << kOriginBits) + origin;
    });
    group.for_each([&](int i, int k) {
      if (share.has(i)) shared.words[share.position(i)] = words[k];
    });
  });
  __syncthreads();
}

template <class Tile>
__device__ __noinline__ void sort_by_digit(unsigned length, int shift, int bits) {
  const Share<Tile> share(length);
  Word words[Tile::kItems] = {};
  share.for_each([&](int i) { words[i] = Tile::words()[share.position(i)]; });
  if constexpr (Tile::kIndexed) __syncthreads();  // the counters overwrite the words
  group_by_digit(share, words, shift, 1U << bits);
}

/// A radix sort by the offsets' bits from `lowest` up to `width`.
template <class Tile>
__device__ void sort_by_bits(unsigned length, int lowest, int width) {
  const int passes = (width - lowest + kDigitBits - 1) / kDigitBits;
  const int bits = (width - lowest + passes - 1) / passes;
#pragma unroll 1
  for (int pass = 0; pass < passes; ++pass) {
    int shift = lowest + (pass * bits);
    if constexpr (Tile::kIndexed) {
      if (pass % 2 == 0) load_digits<Tile>(length, shift, pass == 0);
      shift = kOriginBits + (pass % 2 * bits);
    }
    sort_by_digit<Tile>(length, shift, bits);
  }
}

template <class Tile>
__device__ __noinline__ void sort_by_digits(unsigned length, int width) {
  width = uniform(width);
  // Distinct keys rarely agree in so many leading bits.
  const int unlikely_to_matter = width - (4 * kDigitBits);
#pragma unroll 1
  for (int lowest = max(unlikely_to_matter, 0);; lowest = 0) {
    sort_by_bits<Tile>(length, lowest, width);
    if (uniform(is_sorted<Tile>(length))) return;
    if (lowest == 0) return repair<Tile>(length, Ranking<Tile>());
  }
}

/// Sorts the first `length` of the shared keys, for SortedKeys to read. `uneven` only spares an
/// attempt that would likely fail. Needs a barrier before it, and ends with one.
template <class Tile>
__device__ void sort_tile(unsigned length, bool uneven) {
  const auto [width, exact, fullest] = spread_keys<Tile>(length, uneven);
  if (fullest <= kFullestToSettle) {
    if (fullest > 1) settle<Tile>(length, fullest);
    if (exact) return;
    if constexpr (Tile::kIndexed) {
      if (settle_ties<Tile>(length)) return;
    }
  } else if (fullest != kNotSpread && is_sorted<Tile>(length)) {
    return;
  }
  sort_by_digits<Tile>(length, width);
}

/// The result of sort_tile, with the keys' own bits.
template <class Tile, class Key = typename Tile::Key>
class SortedKeys {
 public:
  __device__ SortedKeys() : order_(Tile::shared().work.order) {
    order_.rotation -= Tile::shared().base;
  }

  __device__ Key operator()(unsigned i) const {
    const Word word = Tile::words()[i];
    return Tile::kIndexed ? Tile::shared().keys[origin_of(word)] : order_.decode(word);
  }

 private:
  KeyOrder<Key> order_;
};

}  // namespace upsweep::detail::sample

// Sorts one tile in shared memory: by its leading bits first, and by more only if that fails.
#pragma once

#include "sort/cuda/sample/counting.cuh"
#include "sort/cuda/sample/linear_map.cuh"
#include "sort/cuda/sample/settle.cuh"

namespace upsweep::detail::sample {

inline constexpr unsigned kSpreadBinsPerThread = 14;
inline constexpr unsigned kSpreadBins = kSpreadBinsPerThread * kThreads;
using SpreadCounters = Adjacent<std::uint32_t, kSpreadBinsPerThread>;

/// Whether the tile has room for `spread`.
template <class Tile>
inline constexpr bool kSpreads = kSpreadBins <= (kWarps << Tile::kDigitBits);

/// An unstable counting sort into so many bins that few keys share one. The counters must be zero.
/// Pairs give up, and return false, if a bin is crowded: even equal keys would be slow to settle.
template <class Tile, class Key>
__device__ bool spread(const Share<Tile>& share, const Key (&offsets)[Tile::kItems],
                       LinearMap<Key> map) {
  constexpr unsigned kCrowded = 12;
  auto& shared = Tile::shared();
  const auto counter = [&](int i) { return __umulhi(place_of(map, offsets[i]), map.scale); };
  share.for_each([&](int i) { share.count(i, counter(i)); });
  __syncthreads();

  auto* own = reinterpret_cast<SpreadCounters*>(shared.counters) + threadIdx.x;
  SpreadCounters counters = *own;
  unsigned total = 0;
  unsigned fullest = 0;
#pragma unroll
  for (const unsigned count : counters.at) {
    total += count;
    fullest = max(fullest, count);
  }
  if (Tile::kPairs && __syncthreads_or(fullest >= kCrowded) != 0) return false;
  unsigned position = sum_before<Tile>(total);
#pragma unroll
  for (unsigned& start : counters.at) {
    const unsigned count = start;
    start = position;
    position += count;
  }
  *own = counters;
  __syncthreads();

  map.scale = afresh(map.scale);
  if constexpr (sizeof(Key) == 8) map.shift = afresh(map.shift);
  share.place(counter, [&](int i, unsigned to) {
    shared.keys[to] = offsets[i];
    if constexpr (Tile::kPairs) shared.sort.origins[to] = share.position(i);
  });
  __syncthreads();
  return true;
}

struct Offsets {
  /// In bits; 0 if they are sorted already.
  int width;
  bool were_spread;
};

/// Turns the shared keys into offsets from the shared `base`, and spreads them if they may be even.
template <class Tile, class Key = typename Tile::Key>
__device__ __noinline__ Offsets make_offsets(unsigned length, bool uneven) {
  auto& shared = Tile::shared();
  const KeyOrder<Key> order = shared.work.order;
  const Share<Tile> share(length);
  // Copies of a real key leave the extent as it is.
  share.pad(shared.keys, shared.keys[0]);
  Key offsets[Tile::kItems] = {};
  Extent<Key> own;
  share.for_each([&](int i) {
    offsets[i] = order.encode(shared.keys[share.position(i)]);
    own.include(offsets[i]);
  });
  if constexpr (kSpreads<Tile>)
    reinterpret_cast<SpreadCounters*>(shared.counters)[threadIdx.x] = {};
  const auto [lowest, highest] = block_extent<Tile>(own);
  const bool bin_each = !Tile::kPairs && highest - lowest < kSpreadBins - 2;
  const Key base = bin_each ? lowest - 1 : lowest;  // see make_linear_map
  if (threadIdx.x == 0) shared.base = base;
  share.for_each([&](int i) { offsets[i] -= base; });

  const int width = bin_each ? 0 : bit_width(highest - base);
  if constexpr (kSpreads<Tile>) {
    if ((bin_each || !uneven) &&
        spread(share, offsets, make_linear_map<Key>(highest - base, kSpreadBins))) {
      return {Tile::kPairs ? max(width, 1) : width, true};
    }
  }
  share.for_each([&](int i) {
    shared.keys[share.position(i)] = offsets[i];
    if constexpr (Tile::kPairs) shared.sort.origins[share.position(i)] = share.position(i);
  });
  __syncthreads();
  return {width, false};
}

/// A counting sort of the offsets by the digit at bit `shift`. It is stable if the lanes of a warp
/// that add to one counter are served in lane order. NVIDIA's GPUs do that but do not promise it,
/// so the result is always checked.
template <class Tile>
__device__ __noinline__ void sort_by_digit(unsigned length, unsigned shift) {
  constexpr unsigned kDigits = 1U << Tile::kDigitBits;
  auto& shared = Tile::shared();
  const Share<Tile> share(length);
  const unsigned row = cleared_row(shared.sort.counters, kDigits, kDigits);
  typename Tile::Key offsets[Tile::kItems] = {};
  Halves<Tile::kItems> origins;
  const auto counter = [&](int i) {
    return row | (static_cast<unsigned>(offsets[i] >> shift) & (kDigits - 1));
  };
  share.for_each([&](int i) {
    offsets[i] = shared.keys[share.position(i)];
    if constexpr (Tile::kPairs) origins.set(i, shared.sort.origins[share.position(i)]);
  });
  share.for_each([&](int i) { share.count(i, counter(i)); });
  __syncthreads();
  unsigned digit_total;
  counts_to_positions<Tile>(shared.sort.counters, kDigits, kDigits, digit_total);
  __syncthreads();
  shift = afresh(shift);
  share.place(counter, [&](int i, unsigned to) {
    shared.keys[to] = offsets[i];
    if constexpr (Tile::kPairs) shared.sort.origins[to] = origins[i];
  });
  __syncthreads();
}

/// Sorts the first `length` of the shared keys, and for pairs notes their origins. The encoded keys
/// are left as offsets from the shared `base`. `uneven` only spares attempts that would likely
/// fail. Needs a barrier before it, and ends with one.
template <class Tile>
__device__ void sort_tile(unsigned length, bool uneven) {
  const auto [width, were_spread] = make_offsets<Tile>(length, uneven);
  if (width == 0) return;
  // Spread pairs always settle, and must: they have lost their order among equal keys.
  if (were_spread && settle<Tile>(length, 3, Tile::kPairs)) return;

  for (int digits = Tile::kPairs && !uneven ? 2 : 3;; digits *= 2) {
    // Beyond the first two, one more digit costs less than settling does.
    const bool all_bits = width <= (digits > 2 ? digits + 1 : digits) * Tile::kDigitBits;
    for (int shift = all_bits ? 0 : width - (digits * Tile::kDigitBits); shift < width;
         shift += Tile::kDigitBits) {
      sort_by_digit<Tile>(length, shift);
    }
    if ((all_bits || digits > 2) && is_sorted<Tile>(length)) return;
    if (settle<Tile>(length, 0, all_bits)) return;
  }
}

}  // namespace upsweep::detail::sample

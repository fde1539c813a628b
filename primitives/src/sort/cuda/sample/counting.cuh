// The parts of a counting sort in shared memory. Counters and positions go by their byte offsets,
// which spares each item two multiplications.
#pragma once

#include "sort/cuda/sample/share.cuh"

namespace upsweep::detail::sample {

template <class T>
__device__ T& at_byte(T* array, unsigned offset) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return *reinterpret_cast<T*>(reinterpret_cast<Byte*>(array) + offset);
}

/// An item that the thread lacks goes through the motions on a counter that nobody reads.
template <class Tile>
__device__ unsigned or_idle(const Share<Tile>& share, int item, unsigned counter) {
  return share.has(item) ? counter : 4 * (kCounters + lane_id());
}

template <class Tile>
__device__ unsigned add_to(unsigned counter, unsigned amount) {
  return atomicAdd(&at_byte(Tile::shared().counters, counter), amount);
}

template <int Count>
__device__ unsigned sum_of(const unsigned (&counts)[Count]) {
  unsigned sum = 0;
#pragma unroll
  for (const unsigned count : counts) sum += count;
  return sum;
}

/// Replaces each count by the place of its first `Element`, when so many come `before` them all.
template <class Element, int Count>
__device__ void counts_to_places(unsigned (&counts)[Count], unsigned before) {
  unsigned place = before * sizeof(Element);
#pragma unroll
  for (unsigned& count : counts) {
    const unsigned next = place + (count * sizeof(Element));
    count = place;
    place = next;
  }
}

/// A bit for each lane whose value is not that of the lane before.
inline __device__ unsigned run_starts(unsigned value) {
  return __ballot_sync(kFullWarp, __shfl_up_sync(kFullWarp, value, 1) != value) | 1;
}

/// As if each lane drew a word's place, with one addition for each run of lanes on one counter.
template <class Tile>
__device__ __noinline__ unsigned draw_by_runs(unsigned counter) {
  const unsigned starts = run_starts(counter);
  const unsigned rank = __clz(starts << (31 - lane_id()));
  const unsigned last = lane_id() + __ffs(((starts >> 1) | (1U << 31)) >> lane_id()) - 1;
  const unsigned own = lane_id() == last ? counter : 4 * (kCounters + lane_id());
  const unsigned first = add_to<Tile>(own, (rank + 1) * sizeof(Word));
  return __shfl_sync(kFullWarp, first, last) + (rank * sizeof(Word));
}

/// Draws each item's place from `counter(item)`, and calls `put(item, place)`. Lanes that draw from
/// one counter go one by one; with `InRuns`, adjacent ones are expected to.
template <class Element, bool InRuns, class Tile, class Counter, class Put>
__device__ void draw_places(const Share<Tile>& share, Counter counter, Put put) {
  share.for_each_group([&](auto group) {
    unsigned places[decltype(group)::kCount];
    group.for_each([&](int i, int k) { places[k] = or_idle(share, i, counter(i)); });
    if (InRuns && __builtin_expect(__popc(run_starts(places[0])) < kWarpSize * 3 / 4, 0)) {
      group.for_each([&](int, int k) { places[k] = draw_by_runs<Tile>(places[k]); });
    } else {
      group.for_each([&](int, int k) { places[k] = add_to<Tile>(places[k], sizeof(Element)); });
    }
    group.for_each([&](int i, int k) { put(i, places[k]); });
  });
}

/// Writes each word to its own position. Needs a barrier before it, and ends with one.
template <class Tile>
__device__ void store_words(const Share<Tile>& share, const Word (&words)[Tile::kItems]) {
  share.for_each([&](int i) {
    if (share.has(i)) Tile::words()[share.position(i)] = words[i];
  });
  __syncthreads();
}

/// Writes each word to the place that it draws. Needs a barrier before it, and ends with one.
template <bool InRuns, class Tile, class Counter>
__device__ void scatter_words(const Share<Tile>& share, const Word (&words)[Tile::kItems],
                              Counter counter) {
  const auto put = [&](int i, unsigned place) {
    if (share.has(i)) at_byte(Tile::words(), place) = words[i];
  };
  if constexpr (Tile::kIndexed) {
    unsigned places[Tile::kItems] = {};
    draw_places<Word, InRuns>(share, counter, [&](int i, unsigned place) { places[i] = place; });
    __syncthreads();  // the words overwrite the counters
    share.for_each([&](int i) { put(i, places[i]); });
  } else {
    draw_places<Word, InRuns>(share, counter, put);
  }
  __syncthreads();
}

/// Of the elements with one digit.
struct Bin {
  unsigned count;
  unsigned end;
};

/// A counting sort of the threads' words into the shared ones, by the digit at bit `shift`, which
/// is below `digits`. Thread `d` gets the bin of digit `d`. Ends with a barrier.
///
/// It is stable if the lanes of a warp that add to one counter are served in lane order. NVIDIA's
/// GPUs do that but do not promise it, so callers check the result.
template <class Tile>
__device__ Bin group_by_digit(const Share<Tile>& share, const Word (&words)[Tile::kItems],
                              unsigned shift, unsigned digits) {
  // Each warp has a row of counters.
  std::uint32_t* counters = Tile::shared().counters;
  const unsigned row = warp_id() * kMaxBins;
#pragma unroll
  for (unsigned first = 0; first < kMaxBins; first += 4 * kWarpSize) {
    if (first < digits) reinterpret_cast<uint4*>(counters + row + first)[lane_id()] = {};
  }
  __syncwarp();
  const unsigned mask = (4U << bit_width(digits - 1)) - 4;
  unsigned rotation = shift - 2;
  const auto counter = [&](int i) {
    return (__funnelshift_r(words[i], words[i], rotation) & mask) | (4 * row);
  };
  share.for_each([&](int i) { add_to<Tile>(or_idle(share, i, counter(i)), 1); });
  __syncthreads();

  const bool has_digit = threadIdx.x < digits;
  unsigned column[kWarps] = {};
  if (has_digit) {
#pragma unroll
    for (unsigned w = 0; w < kWarps; ++w) column[w] = counters[(w * kMaxBins) + threadIdx.x];
  }
  const unsigned count = sum_of(column);
  unsigned length;
  const unsigned before = sum_before<Tile>(count, length);
  if (has_digit) {
    counts_to_places<Word>(column, before);
#pragma unroll
    for (unsigned w = 0; w < kWarps; ++w) counters[(w * kMaxBins) + threadIdx.x] = column[w];
  }
  if (block_any(count == length)) {
    // One digit has them all, as happens throughout equal or ordered input.
    store_words(share, words);
  } else {
    rotation = afresh(rotation);
    scatter_words<true>(share, words, counter);
  }
  return {count, before + count};
}

}  // namespace upsweep::detail::sample

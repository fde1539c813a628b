// Turns the flags or keys of a tile into marks.
#pragma once

#include <cstdint>

#include "scan/cuda/marks.cuh"
#include "scan/cuda/tile.cuh"
#include "scan/flags.hpp"

namespace upsweep::detail {

/// Reads flags of one width, or keys, which it compares with their predecessors.
template <class T, bool kKeys>
class FlagReader {
 public:
  /// Marks element `first + i` for each `i` < `count` whose flag is set.
  __device__ static void mark(const Marks& marks, unsigned first, const T* values, unsigned count) {
    // All but a few values at each end lie in aligned packs.
    const unsigned head = min(count, bytes_to_alignment(values) / unsigned{sizeof(T)});
    const unsigned whole = (count - head) / kLanes<T>;
    const unsigned loose = threadIdx.x < head ? threadIdx.x : threadIdx.x + (whole * kLanes<T>);
    const T loose_value = loose < count ? values[loose] : 0;
    const T loose_before = kKeys && loose < count ? (values - 1)[loose] : 0;

#pragma unroll 1
    for (unsigned done = 0; done < whole; done += kBatch * kTileThreads) {
      mark_batch(marks, first + head + (done * kLanes<T>), values + head + (done * kLanes<T>),
                 whole - done);
    }
    if (loose_value != loose_before) marks.set(first + loose);
  }

 private:
  /// The packs that a thread has in flight.
  static constexpr unsigned kBatch = sizeof(T) == 4 ? 5 : 3;

  __device__ static void mark_batch(const Marks& marks, unsigned first, const T* values,
                                    unsigned packs) {
    uint4 batch[kBatch] = {};
    T before[kBatch] = {};
    const T* const own = values + (threadIdx.x * kLanes<T>);
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      if (threadIdx.x + (k * kTileThreads) >= packs) continue;
      const T* const pack = own + (k * kTileThreads * kLanes<T>);
      batch[k] = __ldcs(reinterpret_cast<const uint4*>(pack));
      if (kKeys) before[k] = __ldcs(pack - 1);
    }
#pragma unroll
    for (unsigned k = 0; k < kBatch; ++k) {
      const unsigned bits = non_zero_lanes<T>(kKeys ? lane_changes(batch[k], before[k]) : batch[k]);
      if (!__any_sync(kFullWarp, bits != 0)) continue;
      // One update for each word, since atomic updates of one word take turns.
      const unsigned word = pool_marks<T>(bits);
      if (leads_pool<T>())
        marks.set(first + ((threadIdx.x + (k * kTileThreads)) * kLanes<T>), word);
    }
  }
};

/// A FlagSource on the GPU. Every thread of a block makes every call.
struct Flags {
  Integers values;
  bool are_keys = false;

  static Flags of(const FlagSource& source) {
    return {Integers::of(source.values), source.are_keys};
  }

  /// Marks element `i` < `count` if flag `origin + i` is set.
  __device__ void mark(const Marks& marks, const Tiling& tiling, std::size_t origin,
                       unsigned count) const {
    if (are_keys) {
      mark_keys(marks, tiling, origin, count);
    } else {
      mark_flags(marks, tiling, origin, count);
    }
  }

  __device__ void mark_flags(const Marks& marks, const Tiling& tiling, std::size_t origin,
                             unsigned count) const {
    const unsigned readable = prepare(marks, tiling, origin, count);
    if (values.bytes == 1) {
      read<false>(marks, 0, static_cast<const std::uint8_t*>(values.data) + origin, readable);
    } else {
      read<false>(marks, 0, static_cast<const std::uint32_t*>(values.data) + origin, readable);
    }
  }

  __device__ void mark_keys(const Marks& marks, const Tiling& tiling, std::size_t origin,
                            unsigned count) const {
    const unsigned readable = prepare(marks, tiling, origin, count);
    const unsigned first = origin == 0 ? 1 : 0;
    if (threadIdx.x == 0 && origin == 0) marks.set(0);
    if (threadIdx.x == 0 && readable < count) marks.set(readable);
    values.visit([&](const auto* keys) {
      read<true>(marks, first, keys + origin + first, readable - first);
    });
  }

 private:
  /// Returns how many of the values exist.
  __device__ unsigned prepare(const Marks& marks, const Tiling& tiling, std::size_t origin,
                              unsigned count) const {
    prefetch_ahead(tiling, values.data, values.bytes);
    marks.clear();
    return origin + count > values.length ? count - 1 : count;
  }

  template <bool kKeys, class T>
  __device__ static void read(const Marks& marks, unsigned first, const T* from, unsigned count) {
    FlagReader<T, kKeys>::mark(marks, first, from, count);
  }
};

}  // namespace upsweep::detail

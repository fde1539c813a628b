// Numbers the marked elements of a tile, in the order in which the tiles are walked.
#pragma once

#include <cstdint>

#include "scan/cuda/look_back.cuh"
#include "scan/cuda/marks.cuh"
#include "scan/operators.hpp"

namespace upsweep::detail {

/// Where the number of marked elements goes, and how many the outputs have room for.
struct Tally {
  std::uint64_t* count;
  std::size_t room;
  Fault too_short;
};

struct Ranked {
  /// In the tile.
  unsigned element;
  bool is_marked;
  /// The elements of the whole array that are walked before this one.
  std::uint64_t position;
  /// How many of those are marked.
  std::uint64_t rank;
  /// The elements up to this one since the last mark; valid after `Ranks::measure_gaps`.
  std::uint64_t gap;
};

/// Each warp takes consecutive words of marks, and each of its threads a few of those. Every thread
/// of the block makes every call.
class Ranks {
 public:
  using Counting = LookBack<Sum<std::uint64_t>>;

  __device__ Ranks(const Marks& marks, const Tiling& tiling)
      : marks_(marks), tiling_(tiling), warp_words_(marks.word_count() / kWarps) {
    const auto each = static_cast<unsigned>(ceil_div(warp_words_, kWarpSize));
    const unsigned lane = threadIdx.x % kWarpSize;
    first_word_ = warp_first_word() + min(lane * each, warp_words_);
    end_word_ = warp_first_word() + min((lane + 1) * each, warp_words_);
#pragma unroll 1
    for (unsigned i = first_word_; i < end_word_; ++i) count_ += __popc(word(i));
  }

  /// Learns how many marks come before, and reports the total. Returns false on the warps whose
  /// marked elements do not fit.
  [[nodiscard]] __device__ bool count(Counting& look_back, const Tally& tally) {
    before_ = look_back.exclusive_scan({count_, 0});
    const bool fits = before_ + count_ <= tally.room;
    if (blockIdx.x == tiling_.tiles - 1 && threadIdx.x == kTileThreads - 1) {
      *tally.count = before_ + count_;
      if (!fits) tally.too_short.raise();
    }
    return __all_sync(kFullWarp, fits);
  }

  /// After `count`: learns where the last mark before is.
  __device__ void measure_gaps(Counting& look_back) {
    std::uint64_t past_last = 0;
#pragma unroll 1
    for (unsigned i = first_word_; i < end_word_; ++i) past_last = past(word(i), i, past_last);
    __syncthreads();
    gap_start_ = look_back.exclusive_scan({past_last, count_}, Askers::those_that_restart);
  }

  /// Calls `visit(Ranked)` for each marked element.
  template <class Visit>
  __device__ void for_each_marked(const Visit& visit) const {
    if (__all_sync(kFullWarp, count_ <= kFewMarks)) return walk_alone(visit);
    for_each([&](const Ranked& ranked) {
      if (ranked.is_marked) visit(ranked);
    });
  }

  /// Calls `visit(Ranked)` for each element of the tile, those past the array's end included.
  template <class Visit>
  __device__ void for_each(const Visit& visit) const {
    const unsigned lane = threadIdx.x % kWarpSize;
    const unsigned earlier = (1U << lane) - 1;
    const std::uint64_t before = __shfl_sync(kFullWarp, before_, 0);
    std::uint64_t gap_start = __shfl_sync(kFullWarp, gap_start_, 0);
    unsigned seen = 0;
#pragma unroll 4
    for (unsigned step = 0; step < warp_words_; ++step) {
      const unsigned i = warp_first_word() + step;
      const unsigned bits = word(i);
      visit(ranked((i * kWarpSize) + lane, (bits >> lane & 1) != 0,
                   before + (seen + __popc(bits & earlier)), past(bits & earlier, i, gap_start)));
      seen += __popc(bits);
      gap_start = past(bits, i, gap_start);
    }
  }

 private:
  static constexpr unsigned kWarps = kTileThreads / kWarpSize;
  /// Up to here, a thread that finds its own marks is done sooner than a warp that tries all.
  static constexpr unsigned kFewMarks = 6;

  template <class Visit>
  __device__ void walk_alone(const Visit& visit) const {
    std::uint64_t gap_start = gap_start_;
    unsigned next_word = first_word_;
    unsigned bits = 0;
#pragma unroll 1
    for (unsigned seen = 0; seen < count_; ++seen, bits &= bits - 1) {
      while (bits == 0) bits = word(next_word++);
      const unsigned step = ((next_word - 1) * kWarpSize) + __ffs(static_cast<int>(bits)) - 1;
      visit(ranked(step, true, before_ + seen, gap_start));
      gap_start = position(step) + 1;
    }
  }

  [[nodiscard]] __device__ unsigned warp_first_word() const {
    return threadIdx.x / kWarpSize * warp_words_;
  }

  /// Words and their bits are numbered in the order of the walk.
  [[nodiscard]] __device__ unsigned word(unsigned i) const {
    return tiling_.backward ? __brev(marks_.word(marks_.word_count() - 1 - i)) : marks_.word(i);
  }

  /// A backward walk starts in the padding of the last tile, which does not count.
  [[nodiscard]] __device__ std::uint64_t position(unsigned step) const {
    const std::size_t padding = (std::size_t{tiling_.tiles} * tiling_.elements) - tiling_.length;
    return (std::size_t{blockIdx.x} * tiling_.elements) - (tiling_.backward ? padding : 0) + step;
  }

  /// The position after the last of `bits`, which belong to word `i`.
  [[nodiscard]] __device__ std::uint64_t past(unsigned bits, unsigned i,
                                              std::uint64_t if_none) const {
    return bits == 0 ? if_none : position(((i + 1) * kWarpSize) - __clz(static_cast<int>(bits)));
  }

  [[nodiscard]] __device__ Ranked ranked(unsigned step, bool is_marked, std::uint64_t rank,
                                         std::uint64_t gap_start) const {
    return {.element = tiling_.backward ? tiling_.elements - 1 - step : step,
            .is_marked = is_marked,
            .position = position(step),
            .rank = rank,
            .gap = position(step) + 1 - gap_start};
  }

  Marks marks_;
  Tiling tiling_;
  unsigned warp_words_;
  unsigned first_word_;
  unsigned end_word_;
  unsigned count_ = 0;
  std::uint64_t before_ = 0;
  std::uint64_t gap_start_ = 0;
};

}  // namespace upsweep::detail

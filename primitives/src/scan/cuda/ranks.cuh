// Numbers the marked elements of a tile, in the order in which the tiles are walked.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>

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
  /// How many of its kind are walked before it, in the whole array.
  std::uint64_t rank;
  /// How far it is from the mark before; valid after `Ranks::look_back_for_gap`.
  std::uint64_t gap;
};

using Counting = LookBack<Sum<std::uint64_t>>;

/// Each warp takes consecutive marks, and lists those that are set. Its threads then take the
/// entries in turn, so that they write side by side, and the cost follows the number of marks.
///
/// Every thread of the block makes every call: the constructor; after a barrier, the look-backs,
/// which different warps make at once; and after another barrier, the rest.
template <unsigned kListRoom = 384>
class Ranks {
 public:
  __device__ Ranks(const Marks& marks, const Tiling& tiling, bool with_gaps = false)
      : marks_(marks), tiling_(tiling), warp_words_(marks.word_count() / kTileWarps) {
    unsigned own = 0;
    unsigned end = 0;
    for_own_words([&](unsigned i) {
      const unsigned bits = word(i);
      own += __popc(bits);
      if (bits != 0) end = ((i + 1) * kWarpSize) - __clz(static_cast<int>(bits));
    });
    own = warp_total(own, cuda::std::plus{});
    end = with_gaps ? warp_total(end, cuda::maximum{}) : 0;
    if (lane_id() == 0) shared().warps[warp_id()] = {own, end};
  }

  __device__ void look_back(const Counting& counting) const {
    if (warp_id() != 1) return;
    const std::uint64_t before = counting.exchange({marks_before(kTileWarps), 0}).value;
    if (lane_id() == 0) shared().before = before;
  }

  /// Needs ranks `with_gaps`.
  __device__ void look_back_for_gap(const Counting& counting) const {
    if (warp_id() != 2) return;
    const unsigned end = end_before(kTileWarps);
    const std::uint64_t start =
        counting.exchange({end == 0 ? 0 : position(end), end}, end != 0).value;
    if (lane_id() == 0) shared().gap_start = start;
  }

  /// Reports the total. Returns false on the warps whose marked elements do not fit.
  [[nodiscard]] __device__ bool fit(const Tally& tally) {
    before_ = shared().before + marks_before(warp_id());
    const std::uint64_t through = before_ + shared().warps[warp_id()].marks;
    if (blockIdx.x == tiling_.tiles - 1 && threadIdx.x == kTileThreads - 1) {
      *tally.count = through;
      if (through > tally.room) tally.too_short.raise();
    }
    return through <= tally.room;
  }

  /// After `fit`: calls `visit(Ranked)` for each marked element.
  template <bool kGaps = false, class Visit>
  __device__ void for_each_marked(const Visit& visit) const {
    if (shared().warps[warp_id()].marks == 0) return;
    const unsigned end = kGaps ? end_before(warp_id()) : 0;
    const std::uint64_t gap_start = end != 0 || !kGaps ? position(end) : shared().gap_start;
    walk({before_, gap_start}, [&](unsigned i) { return word(i); }, visit);
  }

  /// The same for the other elements among the tile's first `count`.
  template <class Visit>
  __device__ void for_each_unmarked(unsigned count, const Visit& visit) const {
    const unsigned from = tiling_.backward ? tiling_.elements - count : 0;
    const auto steps_below = [](unsigned bound, unsigned i) {
      return __funnelshift_lc(~0U, 0, bound - min(bound, i * kWarpSize));
    };
    walk(
        {position(max(first_word() * kWarpSize, from)) - before_, 0},
        [&](unsigned i) { return ~word(i) & steps_below(from + count, i) & ~steps_below(from, i); },
        visit);
  }

 private:
  /// Where marks are too many for one list, each thread lists a byte of them at a time.
  static constexpr unsigned kRoundWords = std::min(kWarpSize / 4, kListRoom / kWarpSize);

  /// An element's place in the walk through the tile.
  using Step = std::uint16_t;

  struct Shared {
    struct {
      unsigned marks;
      /// The step after the last mark, or 0.
      unsigned end;
    } warps[kTileWarps];
    std::uint64_t before;
    std::uint64_t gap_start;
    Step lists[kTileWarps][kListRoom];
  };

  /// What is known of the elements before a list.
  struct Progress {
    std::uint64_t rank;
    std::uint64_t gap_start;
  };

  __device__ static Shared& shared() {
    __shared__ Shared all;
    return all;
  }

  __device__ static unsigned marks_before(unsigned warp) {
    return warp_total(lane_id() < warp ? shared().warps[lane_id()].marks : 0, cuda::std::plus{});
  }

  __device__ static unsigned end_before(unsigned warp) {
    return warp_total(lane_id() < warp ? shared().warps[lane_id()].end : 0, cuda::maximum{});
  }

  /// Returns a place for `own` entries behind the `listed`, and counts the whole warp's.
  __device__ static Step* make_room(unsigned own, unsigned& listed) {
    __shared__ cub::WarpScan<unsigned>::TempStorage storage[kTileWarps];
    unsigned before;
    unsigned total;
    cub::WarpScan<unsigned>(storage[warp_id()]).ExclusiveSum(own, before, total);
    listed += total;
    return shared().lists[warp_id()] + min(listed - total + before, kListRoom);
  }

  /// Visits the elements that have a bit in `chosen(word)`.
  template <class Chosen, class Visit>
  __device__ void walk(Progress progress, const Chosen& chosen, const Visit& visit) const {
    const unsigned end = first_word() + warp_words_;
    unsigned listed = list_all(chosen);
    unsigned next = end;
    if (listed > kListRoom) {
      listed = 0;
      next = first_word();
    }
#pragma unroll 1
    do {
#pragma unroll 1
      for (; next < end && listed + (kRoundWords * kWarpSize) <= kListRoom; next += kRoundWords) {
        const unsigned i = next + (lane_id() / 4);
        const unsigned bits =
            i < min(end, next + kRoundWords) ? chosen(i) >> (lane_id() % 4 * 8) & 0xffU : 0;
        Step* entry = make_room(__popc(bits), listed);
#pragma unroll
        for (unsigned bit = 0; bit < 8; ++bit) {
          if ((bits >> bit & 1) != 0) *entry++ = (next * kWarpSize) + (lane_id() * 8) + bit;
        }
      }
      if (listed > 0) progress = work_off(listed, progress, visit);
      listed = 0;
    } while (next < end);
  }

  /// Returns how many elements the warp has, and lists them if they fit.
  template <class Chosen>
  __device__ unsigned list_all(const Chosen& chosen) const {
    unsigned own = 0;
    for_own_words([&](unsigned i) { own += __popc(chosen(i)); });
    unsigned listed = 0;
    Step* entry = make_room(own, listed);
    if (listed > kListRoom) return listed;
    for_own_words([&](unsigned i) {
      for (unsigned bits = chosen(i); bits != 0; bits &= bits - 1) {
        *entry++ = (i * kWarpSize) + __ffs(static_cast<int>(bits)) - 1;
      }
    });
    return listed;
  }

  template <class Visit>
  __device__ Progress work_off(unsigned listed, Progress progress, const Visit& visit) const {
    const Step* const list = shared().lists[warp_id()];
    __syncwarp();
#pragma unroll 4
    for (unsigned entry = lane_id(); entry < listed; entry += kWarpSize) {
      const unsigned step = list[entry];
      visit(Ranked{
          .element = tiling_.backward ? tiling_.elements - 1 - step : step,
          .rank = progress.rank + entry,
          .gap = entry == 0 ? position(step + 1) - progress.gap_start : step - list[entry - 1]});
    }
    progress = {progress.rank + listed, position(list[listed - 1] + 1)};
    __syncwarp();
    return progress;
  }

  /// Calls `visit(word)` for a thread's consecutive words of its warp's.
  template <class Visit>
  __device__ void for_own_words(const Visit& visit) const {
    const unsigned each = (warp_words_ + kWarpSize - 1) / kWarpSize;
    const unsigned end = min((lane_id() + 1) * each, warp_words_);
#pragma unroll 1
    for (unsigned own = lane_id() * each; own < end; ++own) visit(first_word() + own);
  }

  [[nodiscard]] __device__ unsigned first_word() const { return warp_id() * warp_words_; }

  /// The marks of the steps from `32 * i` on.
  [[nodiscard]] __device__ unsigned word(unsigned i) const {
    return tiling_.backward ? __brev(marks_.word(marks_.word_count() - 1 - i)) : marks_.word(i);
  }

  /// How many elements of the array are walked before `step`. A backward walk starts in the padding
  /// of the last tile, which does not count.
  [[nodiscard]] __device__ std::uint64_t position(unsigned step) const {
    const std::size_t padding = (std::size_t{tiling_.tiles} * tiling_.elements) - tiling_.length;
    return (std::size_t{blockIdx.x} * tiling_.elements) - (tiling_.backward ? padding : 0) + step;
  }

  Marks marks_;
  Tiling tiling_;
  unsigned warp_words_;
  /// The marks before the warp's.
  std::uint64_t before_ = 0;
};

}  // namespace upsweep::detail

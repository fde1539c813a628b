#include "sort/cpu/code_sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "runtime/portable.hpp"
#include "sort/cpu/key_codec.hpp"
#include "sort/cpu/merge_runs.hpp"

namespace upsweep::detail {
namespace {

/// Fewer codes are sorted in about the time that it takes to look at them.
constexpr std::size_t kLeastExamined = 96;

/// Below this, sorting some codes and merging them with the others gains nothing.
constexpr std::size_t kLeastSplitBytes = 2 * kKiB;

/// Suggests that no more than about one code in 16 is out of place.
constexpr std::size_t kMostTurnsAmongStrays = 8;

template <class Code>
constexpr KeyCodec<Code> kAsTheyAre{.order = {}, .rank_mask = std::numeric_limits<Code>::max()};

/// The runs that codes start with, as long as those are few enough to be worth merging.
template <class Code>
class Runs {
 public:
  /// Reverses the runs that descend.
  explicit Runs(std::span<Code> codes) {
    const std::size_t most = std::min(kMost, 1 + (codes.size() / kLeastMeanLength));
    bounds_[0] = 0;
    for (; count_ < std::min(most, kSlack + (end() / kLeastMeanLength)) && end() < codes.size();
         ++count_) {
      bounds_[count_ + 1] = end() + take_run(codes.subspan(end()));
    }
  }

  [[nodiscard]] std::size_t first_length() const { return bounds_[1]; }
  [[nodiscard]] std::size_t end() const { return bounds_[count_]; }

  /// Returns where the codes then are.
  Code* merge(Code* codes, Code* spare) const {
    const auto bound = [&](std::size_t run) { return bounds_[std::min(run, count_)]; };
    for (std::size_t width = 1; width < count_; width *= 2, std::swap(codes, spare)) {
      for (std::size_t run = 0; run < count_; run += 2 * width) {
        const Code* middle = codes + bound(run + width);
        merge_runs<Code>({codes + bound(run), middle}, {middle, codes + bound(run + (2 * width))},
                         spare + bound(run));
      }
    }
    return codes;
  }

 private:
  /// More runs, or shorter ones, take longer to merge than to sort.
  static constexpr std::size_t kMost = sizeof(Code) == 8 ? 64 : 32;
  static constexpr std::size_t kLeastMeanLength = 512 / sizeof(Code);
  /// So many may be shorter.
  static constexpr std::size_t kSlack = 3;

  static std::size_t take_run(std::span<Code> codes) {
    const std::size_t ascent = kAsTheyAre<Code>.run_length(codes.data(), codes.size(), false);
    if (ascent == codes.size() || codes[0] != codes[ascent - 1]) return ascent;
    const std::size_t descent =
        kAsTheyAre<Code>.opposite().run_length(codes.data(), codes.size(), false);
    std::ranges::reverse(codes.first(descent));
    return descent;
  }

  /// Where each run starts, and where the last one ends.
  std::array<std::size_t, kMost + 1> bounds_;
  std::size_t count_ = 0;
};

/// Extends the run of `kept` codes at the start by moving strays behind it, until they become too
/// many, and returns its length. Where two codes descend, either may be the stray, so both go.
template <class Code>
std::size_t extend_run(std::span<Code> codes, std::size_t kept, Code* spare) {
  std::size_t strays = 0;
  for (std::size_t i = kept; i < codes.size(); ++i) {
    const Code code = codes[i];
    if (kept == 0 || codes[kept - 1] <= code) [[likely]] {
      codes[kept++] = code;
    } else {
      spare[strays++] = codes[--kept];
      spare[strays++] = code;
      if (strays > (codes.size() / 32) + (i / 8)) break;
    }
  }
  std::copy_n(spare, strays, codes.data() + kept);
  return kept;
}

}  // namespace

template <class Code>
Code* sort_codes(Code* codes, std::size_t length, Code* spare) {
  std::size_t sorted = 0;
  if (length >= kLeastExamined) {
    const std::span all(codes, length);
    const Runs<Code> runs(all);
    if (runs.end() == length) return runs.merge(codes, spare);
    if (all.size_bytes() >= kLeastSplitBytes) {
      sorted = runs.first_length();
      if (kAsTheyAre<Code>.turn_at_most(kMostTurnsAmongStrays, codes, length))
        sorted = extend_run(all, sorted, spare);
      if (sorted < length / 3) sorted = 0;
    }
  }
  hwy::VQSort(codes + sorted, length - sorted, hwy::SortAscending());
  if (sorted == 0) return codes;
  merge_runs<Code>({codes, sorted}, {codes + sorted, codes + length}, spare);
  return spare;
}

template std::uint16_t* sort_codes(std::uint16_t*, std::size_t, std::uint16_t*);
template std::uint32_t* sort_codes(std::uint32_t*, std::size_t, std::uint32_t*);
template std::uint64_t* sort_codes(std::uint64_t*, std::size_t, std::uint64_t*);

}  // namespace upsweep::detail

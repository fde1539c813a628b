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

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/cpu/code_sort.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The codes that show whether values repeat.
constexpr std::size_t kGlimpse = 32;

/// Sorts lanes that first ascend and then descend, or the other way round.
template <class D>
HWY_INLINE hn::Vec<D> sort_bitonic(D d, hn::Vec<D> codes) {
  const auto lane = hn::Iota(d, 0);
  HWY_UNROLL(5)
  for (std::size_t distance = hn::Lanes(d) / 2; distance > 0; distance /= 2) {
    const auto bit = hn::Set(d, static_cast<hn::TFromD<D>>(distance));
    const auto partners = hn::TableLookupLanes(codes, hn::IndicesFromVec(d, hn::Xor(lane, bit)));
    codes = hn::MaskedMaxOr(hn::Min(codes, partners), hn::TestBit(lane, bit), codes, partners);
  }
  return codes;
}

/// Moves a vector of the least codes of `a` and `b` to the start of `out`, or else of the greatest
/// to its end, and shortens all three. Returns false if `a` or `b` has less than a vector.
template <bool kLeast, class Code>
HWY_INLINE bool merge_vector(std::span<const Code>& a, std::span<const Code>& b,
                             std::span<Code>& out) {
  const hn::ScalableTag<Code> d;
  const std::size_t lanes = hn::Lanes(d);
  if (a.size() < lanes || b.size() < lanes) return false;
  const auto end_of = [&](auto run)
                          HWY_ATTR { return run.data() + (kLeast ? 0 : run.size() - lanes); };
  const auto shorten = [](auto& run, std::size_t count)
                           HWY_ATTR { run = run.subspan(kLeast ? count : 0, run.size() - count); };
  const auto from_a = hn::LoadU(d, end_of(a));
  const auto from_b = hn::LoadU(d, end_of(b));
  const bool a_precedes = end_of(a)[lanes - 1] <= end_of(b)[0];
  if (a_precedes || end_of(b)[lanes - 1] <= end_of(a)[0]) {
    if (a_precedes == kLeast) {
      hn::StoreU(from_a, d, end_of(out));
      shorten(a, lanes);
    } else {
      hn::StoreU(from_b, d, end_of(out));
      shorten(b, lanes);
    }
  } else {
    // The lesser of each pair are the least of both vectors, and the others the greatest.
    const auto reversed = hn::Reverse(d, from_b);
    const auto chosen = kLeast ? hn::Min(from_a, reversed) : hn::Max(from_a, reversed);
    hn::StoreU(sort_bitonic(d, chosen), d, end_of(out));
    const std::size_t taken =
        hn::CountTrue(d, kLeast ? hn::Lt(from_a, reversed) : hn::Gt(from_a, reversed));
    shorten(a, taken);
    shorten(b, lanes - taken);
  }
  shorten(out, lanes);
  return true;
}

template <class Code>
void merge_runs(std::span<const Code> a, std::span<const Code> b, Code* merged) {
  // Each step waits for the one before it at its end, so working at both ends doubles the pace.
  std::span<Code> middle(merged, a.size() + b.size());
  while (merge_vector<true>(a, b, middle) && merge_vector<false>(a, b, middle)) {
  }
  Code* out = middle.data();
  if (a.size() > b.size()) std::swap(a, b);
  for (const Code code : a) {
    const auto place = std::ranges::lower_bound(b, code);
    out = std::copy(b.begin(), place, out);
    *out++ = code;
    b = {place, b.end()};
  }
  std::ranges::copy(b, out);
}

/// Whether the first codes, of which there are enough, repeat as they would among few `values`.
template <class Code>
bool seem_few_values(const Code* codes, std::size_t values) {
  constexpr std::size_t kProbes = 4;
  const hn::CappedTag<Code, kGlimpse> d;
  std::size_t copies = 0;
  for (std::size_t i = 0; i < kGlimpse; i += hn::Lanes(d)) {
    const auto lanes = hn::LoadU(d, codes + i);
    for (std::size_t probe = 0; probe < kProbes; ++probe) {
      copies += hn::CountTrue(d, hn::Eq(lanes, hn::Set(d, codes[kGlimpse + probe])));
    }
  }
  return copies >= kProbes * kGlimpse / (values + 2);
}

/// Writes the copies of one value to `sorted` in each pass over the codes, from the least on. Gives
/// up, and returns false, as soon as those are too few to pay for their passes.
template <class Code>
bool sort_few_values(std::span<const Code> codes, Code* sorted) {
  // A pass for each of this many takes about as long as vqsort.
  const std::size_t most_values = std::clamp<std::size_t>(codes.size() / 24, 6, 20);
  if (!seem_few_values(codes.data(), most_values)) return false;
  const hn::CappedTag<Code, kGlimpse> d;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t last = codes.size() - lanes;
  const auto greatest = hn::Set(d, std::numeric_limits<Code>::max());
  auto value = hn::Zero(d);
  for (std::size_t done = 0, passes = 0; done < codes.size(); ++passes) {
    if (passes > 2 + (done * most_values / codes.size())) return false;
    // The last vector overlaps the one before it, in lanes that must count only once.
    const auto tail = hn::LoadU(d, &codes[last]);
    auto next = hn::MaskedMinOr(greatest, hn::Gt(tail, value), greatest, tail);
    std::size_t copies = hn::CountTrue(
        d, hn::AndNot(hn::FirstN(d, round_up(last, lanes) - last), hn::Eq(tail, value)));
    for (std::size_t i = 0; i < last; i += lanes) {
      const auto some = hn::LoadU(d, &codes[i]);
      copies += hn::CountTrue(d, hn::Eq(some, value));
      next = hn::MaskedMinOr(next, hn::Gt(some, value), next, some);
    }
    for (std::size_t i = 0; i + lanes <= copies; i += lanes)
      hn::StoreU(value, d, sorted + done + i);
    hn::StoreN(value, d, sorted + done + (copies / lanes * lanes), copies % lanes);
    done += copies;
    value = hn::MinOfLanes(d, next);
  }
  return true;
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {
namespace {

/// More runs than this take longer to merge than to sort.
template <class Code>
constexpr std::size_t kMaxRuns = sizeof(Code) == 8 ? 8 : 4;

/// Fewer codes are sorted in about the time that it takes to look at them.
constexpr std::size_t kLeastExamined = 96;

/// Beyond this, vqsort gains as much from equal codes as counting them does.
constexpr std::size_t kMostCountedBytes = 16 * kKiB;

/// Every merge has ragged ends, which cost as much as sorting this many codes.
constexpr std::size_t kCodesPerMerge = 128;

/// Returns the length of the run that `codes` start with, and makes it ascend.
template <class Code>
std::size_t take_run(Code* codes, std::size_t length) {
  constexpr KeyCodec<Code> kAsTheyAre{.order = {}, .rank_mask = std::numeric_limits<Code>::max()};
  const std::size_t ascent = kAsTheyAre.run_length(codes, length, false);
  if (ascent == length || codes[0] != codes[ascent - 1]) return ascent;
  const std::size_t descent = kAsTheyAre.opposite().run_length(codes, length, false);
  std::reverse(codes, codes + descent);
  return descent;
}

}  // namespace

template <class Code>
Code* sort_codes(Code* codes, std::size_t length, Code* spare) {
  const bool examines = length >= kLeastExamined;
  const std::size_t most_runs =
      examines ? std::min(kMaxRuns<Code>, 1 + (length / kCodesPerMerge)) : 0;
  // Where each run starts, and where the last one ends. What the runs leave is sorted into one
  // more.
  std::array<std::size_t, kMaxRuns<Code> + 2> bounds{};
  std::size_t runs = 0;
  for (; runs < most_runs && bounds[runs] < length; ++runs) {
    bounds[runs + 1] = bounds[runs] + take_run(codes + bounds[runs], length - bounds[runs]);
  }
  if (bounds[runs] < length - (length / 8)) {
    runs = 0;
    HWY_EXPORT_T(few_values, sort_few_values<Code>);
    if (examines && length * sizeof(Code) <= kMostCountedBytes &&
        HWY_DYNAMIC_DISPATCH_T(few_values)({codes, length}, spare)) {
      return spare;
    }
  }
  if (bounds[runs] < length) {
    hwy::VQSort(codes + bounds[runs], length - bounds[runs], hwy::SortAscending());
    bounds[++runs] = length;
  }

  const auto bound = [&](std::size_t run) { return bounds[std::min(run, runs)]; };
  HWY_EXPORT_T(table, merge_runs<Code>);
  for (std::size_t width = 1; width < runs; width *= 2, std::swap(codes, spare)) {
    for (std::size_t run = 0; run < runs; run += 2 * width) {
      const Code* middle = codes + bound(run + width);
      HWY_DYNAMIC_DISPATCH_T(table)
      ({codes + bound(run), middle}, {middle, codes + bound(run + (2 * width))},
       spare + bound(run));
    }
  }
  return codes;
}

template std::uint16_t* sort_codes(std::uint16_t*, std::size_t, std::uint16_t*);
template std::uint32_t* sort_codes(std::uint32_t*, std::size_t, std::uint32_t*);
template std::uint64_t* sort_codes(std::uint64_t*, std::size_t, std::uint64_t*);

}  // namespace upsweep::detail
#endif

#include "sort/cpu/code_sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "sort/cpu/key_codec.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/cpu/code_sort.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Sorts lanes that first ascend and then descend.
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

template <class Code>
void merge_runs(std::span<const Code> a, std::span<const Code> b, Code* HWY_RESTRICT out) {
  const hn::ScalableTag<Code> d;
  const std::size_t lanes = hn::Lanes(d);
  for (; a.size() >= lanes && b.size() >= lanes; out += lanes) {
    const auto from_a = hn::LoadU(d, a.data());
    const auto from_b = hn::LoadU(d, b.data());
    if (a[lanes - 1] <= b[0]) {
      hn::StoreU(from_a, d, out);
      a = a.subspan(lanes);
    } else if (b[lanes - 1] <= a[0]) {
      hn::StoreU(from_b, d, out);
      b = b.subspan(lanes);
    } else {
      // The lesser of each pair are the least of both vectors.
      const auto reversed = hn::Reverse(d, from_b);
      hn::StoreU(sort_bitonic(d, hn::Min(from_a, reversed)), d, out);
      const std::size_t taken = hn::CountTrue(d, hn::Lt(from_a, reversed));
      a = a.subspan(taken);
      b = b.subspan(lanes - taken);
    }
  }
  if (a.size() > b.size()) std::swap(a, b);
  for (const Code code : a) {
    const auto place = std::ranges::lower_bound(b, code);
    out = std::copy(b.begin(), place, out);
    *out++ = code;
    b = {place, b.end()};
  }
  std::ranges::copy(b, out);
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

/// Few codes are sorted in about the time that it takes to look for runs, so the search ends as
/// soon as those found so far, which cover `covered` codes, are short.
bool is_worth_searching(std::size_t length, std::size_t runs, std::size_t covered) {
  return length >= 200 || (length >= 96 && covered >= 4 * runs);
}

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
  // Where each run starts, and where the last one ends. What the runs leave is sorted into one
  // more.
  std::array<std::size_t, kMaxRuns<Code> + 2> bounds{};
  std::size_t runs = 0;
  for (; is_worth_searching(length, runs, bounds[runs]) && runs < kMaxRuns<Code> &&
         bounds[runs] < length;
       ++runs) {
    bounds[runs + 1] = bounds[runs] + take_run(codes + bounds[runs], length - bounds[runs]);
  }
  if (bounds[runs] < length - (length / 8)) runs = 0;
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

#include "sort/cpu/merge_runs.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/cpu/merge_runs.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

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

/// Merges `a`, which has less than a vector, with `b`.
template <class Code>
HWY_INLINE void merge_remainder(std::span<const Code> a, std::span<const Code> b, Code* out) {
  const hn::ScalableTag<Code> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto padded = [&](std::span<const Code> run) HWY_ATTR {
    return hn::LoadNOr(hn::Set(d, std::numeric_limits<Code>::max()), d, run.data(), run.size());
  };
  while (!a.empty()) {
    for (; b.size() >= lanes && b[lanes - 1] <= a[0]; b = b.subspan(lanes), out += lanes) {
      hn::StoreU(hn::LoadU(d, b.data()), d, out);
    }
    const auto from_a = padded(a);
    const auto reversed = hn::Reverse(d, padded(b));
    const std::size_t count = std::min(lanes, a.size() + b.size());
    hn::StoreN(sort_bitonic(d, hn::Min(from_a, reversed)), d, out, count);
    // The greatest code ties with the padding, so the comparison may miss those of `a`.
    const std::size_t from_b =
        std::min(count - hn::CountTrue(d, hn::Lt(from_a, reversed)), b.size());
    a = a.subspan(count - from_b);
    b = b.subspan(from_b);
    out += count;
  }
  std::ranges::copy(b, out);
}

template <class Code>
void merge_from_both_ends(std::span<const Code> a, std::span<const Code> b, Code* merged) {
  // Each step waits for the one before it at its end, so working at both ends doubles the pace.
  std::span<Code> middle(merged, a.size() + b.size());
  while (merge_vector<true>(a, b, middle) && merge_vector<false>(a, b, middle)) {
  }
  if (a.size() > b.size()) std::swap(a, b);
  merge_remainder(a, b, middle.data());
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {

template <class Code>
void merge_runs(std::span<const Code> a, std::span<const Code> b, Code* merged) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(merge_from_both_ends<Code>)(a, b, merged);
}

template void merge_runs(std::span<const std::uint16_t>, std::span<const std::uint16_t>,
                         std::uint16_t*);
template void merge_runs(std::span<const std::uint32_t>, std::span<const std::uint32_t>,
                         std::uint32_t*);
template void merge_runs(std::span<const std::uint64_t>, std::span<const std::uint64_t>,
                         std::uint64_t*);

}  // namespace upsweep::detail
#endif

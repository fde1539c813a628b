// The keys are read as a table of about 2k columns. The k-th best of the columns' best keys is a
// floor that at least k keys reach, and seldom many more. Only those are sorted.
#include "select/cpu/short_top_k.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>

#include "runtime/checks.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/window.hpp"
#include "select/cpu/cutoff.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "select/cpu/short_top_k.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#include "sort/cpu/key_order-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

/// Rows are as long as `least`: a multiple of 64 bytes, or else there is only one whole row.
template <class Key>
void least_of_columns(KeyOrder<Key> order, std::span<const Key> keys, std::span<Key> least) {
  const hn::CappedTag<Key, 64 / sizeof(Key)> d;
  const std::size_t columns = least.size();
  std::size_t column = 0;
  for (; column + hn::Lanes(d) <= columns; column += hn::Lanes(d)) {
    auto lanes = encoded(d, order, hn::LoadU(d, &keys[column]));
    for (std::size_t i = column + columns; i + hn::Lanes(d) <= keys.size(); i += columns) {
      lanes = hn::Min(lanes, encoded(d, order, hn::LoadU(d, &keys[i])));
    }
    hn::StoreU(lanes, d, &least[column]);
  }
  for (; column < columns; ++column) least[column] = order.encode(keys[column]);
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {
namespace {

using namespace selection;

constexpr std::size_t kMaxKeys = 16 * kKiB;
constexpr std::size_t kMaxK = 256;
constexpr std::size_t kMaxCandidates = 4 * kMaxK;

/// A code that at least `k` keys' codes do not exceed.
template <class Key>
Key find_floor(KeyOrder<Key> order, std::span<const Key> keys, std::size_t k) {
  const std::size_t columns = std::min(round_up(2 * k, 64 / sizeof(Key)), keys.size());
  std::array<Key, 2 * kMaxK> least;
  HWY_EXPORT_T(table, least_of_columns<Key>);
  HWY_DYNAMIC_DISPATCH_T(table)(order, keys, {least.data(), columns});
  if constexpr (sizeof(Key) == 1) {  // vqsort takes no bytes
    std::array<std::uint16_t, 2 * kMaxK> widened;
    std::copy_n(least.begin(), columns, widened.begin());
    hwy::VQSort(widened.data(), columns, hwy::SortAscending());
    return static_cast<Key>(widened[k - 1]);
  } else {
    hwy::VQSort(least.data(), columns, hwy::SortAscending());
    return least[k - 1];
  }
}

/// Calls `visit(place, index)` for the first `count` marks.
template <class Visit>
void for_marks(const Marks* words, std::size_t count, const Visit& visit) {
  for (std::size_t place = 0, first = 0; place < count; first += kKeysPerWord) {
    for (Marks word = *words++; word != 0 && place < count; word &= word - 1) {
      visit(place++, first + std::countr_zero(word));
    }
  }
}

template <class Key>
bool select(KeyOrder<Key> order, std::span<const Key> keys, std::span<std::uint32_t> indices) {
  const std::size_t k = indices.size();
  Cutoff<Key> cutoff{.code = find_floor(order, keys, k), .index = kAnyIndex};
  std::array<Marks, kMaxKeys / kKeysPerWord> words;
  std::size_t count = cutoff.mark(order, keys, 0, words.data());
  if (count > (2 * k) + 16) {
    // A key that only ties with the floor is not wanted after k others that reach it.
    for_marks(words.data(), k, [&](std::size_t, std::size_t index) { cutoff.index = index; });
    count = cutoff.mark(order, keys, 0, words.data());
  }
  if (count > kMaxCandidates) return false;

  // Each has a code in its upper half, and an index in its lower.
  constexpr bool kWide = sizeof(Key) == 8;
  std::array<std::conditional_t<kWide, hwy::uint128_t, std::uint64_t>, kMaxCandidates> entries;
  for_marks(words.data(), count, [&](std::size_t place, std::size_t index) {
    const std::uint64_t code = order.encode(keys[index]);
    if constexpr (kWide) {
      entries[place] = {.lo = index, .hi = code};
    } else {
      entries[place] = (code << 32) | index;
    }
  });
  hwy::VQSort(entries.data(), count, hwy::SortAscending());
  for (std::size_t i = 0; i < k; ++i) {
    if constexpr (kWide) {
      indices[i] = static_cast<std::uint32_t>(entries[i].lo);
    } else {
      indices[i] = static_cast<std::uint32_t>(entries[i]);
    }
  }
  return true;
}

}  // namespace

bool try_short_top_k(const HostArray& keys, const HostArray& indices) {
  const std::size_t k = indices.length();
  require(k > 0 && k <= keys.length(), "k: is ", k, ", for ", keys.length(), " keys");
  if (keys.length() > kMaxKeys || k > kMaxK) return false;
  const Window from(keys, Access::read);
  const Window to(indices, Access::write);
  return with_bits(keys.type(), [&]<class Key>() {
    return select<Key>(KeyOrder<Key>::of(keys.type(), true), {from.data<Key>(), keys.length()},
                       {to.data<std::uint32_t>(), k});
  });
}

}  // namespace upsweep::detail
#endif

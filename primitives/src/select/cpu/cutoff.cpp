#include "select/cpu/cutoff.hpp"

#include <algorithm>
#include <bit>

#include "scan/cpu/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "select/cpu/cutoff.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#include "sort/cpu/key_order-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

using selection::Cutoff;
using selection::kKeysPerWord;
using selection::Marks;

/// The marks of a word's worth of keys: set where the code is at most `limit`.
template <class Key>
HWY_INLINE Marks at_most(KeyOrder<Key> order, const Key* keys, Key limit) {
  const hn::CappedTag<Key, kKeysPerWord> d;
  Marks above = 0;
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < kKeysPerWord; i += hn::Lanes(d)) {
    Marks bits = 0;
    hn::StoreMaskBits(d, hn::Gt(encoded(d, order, hn::LoadU(d, keys + i)), hn::Set(d, limit)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    above |= bits << i;
  }
  return ~above;
}

template <class Key>
std::size_t mark_keys(KeyOrder<Key> order, std::span<const Key> keys, std::size_t begin,
                      Cutoff<Key> cutoff, Marks* words) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < keys.size(); at += kKeysPerWord) {
    const std::size_t first = begin + at;
    const bool is_full = keys.size() - at >= kKeysPerWord;
    Marks word = 0;
    if (is_full && first + kKeysPerWord <= cutoff.index) {
      word = at_most(order, &keys[at], cutoff.code);
    } else if (is_full && first > cutoff.index) {
      if (cutoff.code > 0) word = at_most<Key>(order, &keys[at], cutoff.code - 1);
    } else {
      for (std::size_t i = 0; i < std::min(kKeysPerWord, keys.size() - at); ++i) {
        const Key code = order.encode(keys[at + i]);
        const bool passes = first + i <= cutoff.index ? code <= cutoff.code : code < cutoff.code;
        word |= Marks{passes} << i;
      }
    }
    *words++ = word;
    count += std::popcount(word);
  }
  return count;
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail::selection {

template <class Key>
std::size_t Cutoff<Key>::mark(KeyOrder<Key> order, std::span<const Key> keys, std::size_t begin,
                              Marks* words) const {
  HWY_EXPORT_T(table, mark_keys<Key>);
  return HWY_DYNAMIC_DISPATCH_T(table)(order, keys, begin, *this, words);
}

template struct Cutoff<std::uint8_t>;
template struct Cutoff<std::uint16_t>;
template struct Cutoff<std::uint32_t>;
template struct Cutoff<std::uint64_t>;

}  // namespace upsweep::detail::selection
#endif

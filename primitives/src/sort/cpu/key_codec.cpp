#include "sort/cpu/key_codec.hpp"

#include <algorithm>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/cpu/key_codec.cpp"
#include <hwy/foreach_target.h>  // must precede highway.h
#include <hwy/highway.h>

#include "sort/cpu/key_order-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {
namespace {

template <bool Encode, class Key>
void convert(KeyOrder<Key> order, const Key* from, std::size_t length, Key* to) {
  const hn::ScalableTag<Key> d;
  const auto converted = [&](hn::Vec<decltype(d)> lanes) HWY_ATTR {
    return Encode ? encoded(d, order, lanes) : decoded(d, order, lanes);
  };
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= length; i += hn::Lanes(d)) {
    hn::StoreU(converted(hn::LoadU(d, from + i)), d, to + i);
  }
  if (i < length) hn::StoreN(converted(hn::LoadN(d, from + i, length - i)), d, to + i, length - i);
}

template <class Key>
void encode_keys(KeyOrder<Key> order, const Key* keys, std::size_t length, Key* codes) {
  convert<true>(order, keys, length, codes);
}

template <class Key>
void decode_keys(KeyOrder<Key> order, const Key* codes, std::size_t length, Key* keys) {
  convert<false>(order, codes, length, keys);
}

template <class Key>
std::size_t ascending_run(KeyCodec<Key> codec, const Key* keys, std::size_t length, bool strictly) {
  const hn::ScalableTag<Key> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto ranks_of = [&](hn::Vec<decltype(d)> some) HWY_ATTR {
    return hn::And(encoded(d, codec.order, some), hn::Set(d, codec.rank_mask));
  };
  const auto breaks = [&](hn::Vec<decltype(d)> ranks, hn::Vec<decltype(d)> next)
                          HWY_ATTR { return strictly ? hn::Le(next, ranks) : hn::Lt(next, ranks); };
  // The end of the run if that is in (begin, end), else `end`.
  const auto search = [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t i = begin; i + 1 < end; i += lanes) {
      const std::size_t pairs = std::min(lanes, end - i - 1);
      const auto found =
          hn::And(hn::FirstN(d, pairs), breaks(ranks_of(hn::LoadN(d, keys + i, pairs)),
                                               ranks_of(hn::LoadN(d, keys + i + 1, pairs))));
      if (!hn::AllFalse(d, found)) return i + 1 + hn::FindKnownFirstTrue(d, found);
    }
    return end;
  };
  if (length < 3 * lanes) return search(0, length);

  // From here on each key is loaded once, and no load straddles two cache lines.
  std::size_t i = lanes - (reinterpret_cast<std::uintptr_t>(keys) / sizeof(Key) % lanes);
  if (const std::size_t end = search(0, i + 1); end <= i) return end;
  const auto successors = hn::IndicesFromVec(d, hn::Iota(d, 1));
  for (auto ranks = ranks_of(hn::LoadU(d, keys + i)); i + (2 * lanes) <= length; i += lanes) {
    const auto following = ranks_of(hn::LoadU(d, keys + i + lanes));
    if (!hn::AllFalse(d, breaks(ranks, hn::TwoTablesLookupLanes(d, ranks, following, successors))))
      break;
    ranks = following;
  }
  return search(i, length);
}

}  // namespace
}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace upsweep::detail {

template <class Key>
void KeyCodec<Key>::encode(const Key* keys, std::size_t length, Key* codes) const {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(encode_keys<Key>)(order, keys, length, codes);
}

template <class Key>
void KeyCodec<Key>::decode(const Key* codes, std::size_t length, Key* keys) const {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(decode_keys<Key>)(order, codes, length, keys);
}

template <class Key>
std::size_t KeyCodec<Key>::run_length(const Key* keys, std::size_t length, bool strictly) const {
  HWY_EXPORT_T(table, ascending_run<Key>);
  return HWY_DYNAMIC_DISPATCH_T(table)(*this, keys, length, strictly);
}

template struct KeyCodec<std::uint8_t>;
template struct KeyCodec<std::uint16_t>;
template struct KeyCodec<std::uint32_t>;
template struct KeyCodec<std::uint64_t>;

}  // namespace upsweep::detail
#endif

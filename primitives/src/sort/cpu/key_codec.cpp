#include "sort/cpu/key_codec.hpp"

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
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= length; i += hn::Lanes(d)) {
    const auto lanes = hn::LoadU(d, from + i);
    hn::StoreU(Encode ? encoded(d, order, lanes) : decoded(d, order, lanes), d, to + i);
  }
  for (; i < length; ++i) to[i] = Encode ? order.encode(from[i]) : order.decode(from[i]);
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
  const auto end_one_by_one = [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t i = begin + 1; i < end; ++i) {
      const Key before = codec.rank_of(keys[i - 1]);
      const Key rank = codec.rank_of(keys[i]);
      if (strictly ? rank <= before : rank < before) return i;
    }
    return end;
  };
  const auto ranks_at = [&](std::size_t i) HWY_ATTR {
    return hn::And(encoded(d, codec.order, hn::LoadU(d, keys + i)), hn::Set(d, codec.rank_mask));
  };
  if (length < 3 * lanes) return end_one_by_one(0, length);

  // Each key is loaded once, and no load straddles two cache lines.
  std::size_t i = -(reinterpret_cast<std::uintptr_t>(keys) / sizeof(Key)) % lanes;
  if (const std::size_t end = end_one_by_one(0, i + 1); end <= i) return end;
  const auto successors = hn::IndicesFromVec(d, hn::Iota(d, 1));
  for (auto ranks = ranks_at(i); i + (2 * lanes) <= length; i += lanes) {
    const auto following = ranks_at(i + lanes);
    const auto next = hn::TwoTablesLookupLanes(d, ranks, following, successors);
    if (strictly ? !hn::AllTrue(d, hn::Lt(ranks, next)) : !hn::AllFalse(d, hn::Lt(next, ranks))) {
      break;
    }
    ranks = following;
  }
  return end_one_by_one(i, length);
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

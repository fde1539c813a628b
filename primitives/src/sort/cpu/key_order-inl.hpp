// The two halves of KeyOrder, for vectors. Highway includes this file once for each instruction
// set.
#if defined(UPSWEEP_SORT_KEY_ORDER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef UPSWEEP_SORT_KEY_ORDER_INL
#undef UPSWEEP_SORT_KEY_ORDER_INL
#else
#define UPSWEEP_SORT_KEY_ORDER_INL
#endif

#include <hwy/highway.h>

#include "sort/key_order.hpp"

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D, class Key>
HWY_INLINE hn::Vec<D> flip_negatives(D d, KeyOrder<Key> order, hn::Vec<D> keys) {
  const auto sign = hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<D>(), keys));
  return hn::Xor(keys, hn::And(hn::BitCast(d, sign), hn::Set(d, order.negative_flip)));
}

template <class D, class Key>
HWY_INLINE hn::Vec<D> encoded(D d, KeyOrder<Key> order, hn::Vec<D> keys) {
  return hn::Add(hn::Xor(flip_negatives(d, order, keys), hn::Set(d, order.flip)),
                 hn::Set(d, order.rotation));
}

template <class D, class Key>
HWY_INLINE hn::Vec<D> decoded(D d, KeyOrder<Key> order, hn::Vec<D> codes) {
  return flip_negatives(
      d, order, hn::Xor(hn::Sub(codes, hn::Set(d, order.rotation)), hn::Set(d, order.flip)));
}

}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

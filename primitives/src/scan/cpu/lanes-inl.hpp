// Loads and stores of elements that may be narrower than the lanes they are worked on in.
// Highway includes this file once for each instruction set.
#if defined(UPSWEEP_SCAN_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef UPSWEEP_SCAN_LANES_INL
#undef UPSWEEP_SCAN_LANES_INL
#else
#define UPSWEEP_SCAN_LANES_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace upsweep::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D, class T>
HWY_INLINE hn::Vec<D> load_widened(D d, const T* elements) {
  const auto loaded = hn::LoadU(hn::Rebind<T, D>(), elements);
  if constexpr (sizeof(T) == sizeof(hn::TFromD<D>)) {
    return loaded;
  } else {
    return hn::PromoteTo(d, loaded);
  }
}

template <class D, class T>
HWY_INLINE void store_narrowed(hn::Vec<D> lanes, D /*d*/, T* elements) {
  const hn::Rebind<T, D> narrow;
  if constexpr (sizeof(T) == sizeof(hn::TFromD<D>)) {
    hn::StoreU(lanes, narrow, elements);
  } else {
    hn::StoreU(hn::TruncateTo(narrow, lanes), narrow, elements);
  }
}

}  // namespace upsweep::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

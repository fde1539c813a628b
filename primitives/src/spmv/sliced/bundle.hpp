// What both back ends do with a bundle's sums.
#pragma once

#include <cstddef>

#include "spmv/backend.hpp"
#include "spmv/sliced/layout.hpp"

namespace upsweep::detail::sliced {

/// Adds the `parts` of the bundle that starts at `slice`. The total finishes its row or, if that is
/// split, goes to `bundle_sums`.
template <class T>
UPSWEEP_HOST_DEVICE void finish_bundle(const Layout& layout, const Operands<T>& operands,
                                       T* bundle_sums, std::size_t slice, const T* parts) {
  T total{};
  for (unsigned i = 0; i < kBundleSlices; ++i) total += parts[i];
  if (const std::size_t bundle = slice / kBundleSlices; bundle < layout.split_bundle_count) {
    bundle_sums[bundle] = total;
  } else {
    operands.store(layout.slices[slice].first_row, total);
  }
}

}  // namespace upsweep::detail::sliced

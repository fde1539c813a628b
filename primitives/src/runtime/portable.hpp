// Small helpers that host and device code share.
#pragma once

#include <cstddef>

#ifdef __CUDACC__
#define UPSWEEP_HOST_DEVICE __host__ __device__
#else
#define UPSWEEP_HOST_DEVICE
#endif

namespace upsweep::detail {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = kKiB * kKiB;

UPSWEEP_HOST_DEVICE constexpr std::size_t ceil_div(std::size_t n, std::size_t divisor) {
  return (n + divisor - 1) / divisor;
}

UPSWEEP_HOST_DEVICE constexpr std::size_t round_up(std::size_t n, std::size_t multiple) {
  return ceil_div(n, multiple) * multiple;
}

/// The first index from `first` up to `end` that fails `test`, or `end`. Those that pass come
/// first.
template <class Index, class Test>
UPSWEEP_HOST_DEVICE Index first_failing(Index first, Index end, Test test) {
  while (first < end) {
    const Index middle = (first + end) / 2;
    if (test(middle)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

}  // namespace upsweep::detail

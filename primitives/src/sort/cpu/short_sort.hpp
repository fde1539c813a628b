// A sort of so few keys that making or even finding a plan would take longer.
#pragma once

#include <cstddef>

#include "runtime/portable.hpp"
#include "upsweep/host_array.hpp"

namespace upsweep::detail {

inline constexpr std::size_t kShortSortBytes = 16 * kKiB;

/// Sorts up to kShortSortBytes of keys, of 2 bytes or more each, into ascending order. It works on
/// the calling thread's stack, takes no lock and allocates nothing.
void sort_short(const HostArray& keys);

}  // namespace upsweep::detail

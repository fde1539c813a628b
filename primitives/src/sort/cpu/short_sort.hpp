// A sort that is over in less time than it takes to make or even find a plan.
#pragma once

#include "upsweep/host_array.hpp"

namespace upsweep::detail {

/// Puts keys of 2 bytes or more each into ascending order, if they take up to 120 KiB or already
/// ascend or descend. Otherwise it changes nothing and returns false. It works in one window and on
/// the calling thread, and takes no lock.
bool try_short_sort(const HostArray& keys);

}  // namespace upsweep::detail

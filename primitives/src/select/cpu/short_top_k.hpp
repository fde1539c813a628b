// A selection that is over in less time than it takes to make or even find a plan.
#pragma once

#include "upsweep/host_array.hpp"

namespace upsweep::detail {

/// Fills `indices`, which holds 4-byte integers, with those of the largest keys, as a TopKPlan
/// does. If there are too many keys or candidates for that, it changes nothing and returns false.
/// It works on the calling thread's stack, takes no lock and allocates nothing.
bool try_short_top_k(const HostArray& keys, const HostArray& indices);

}  // namespace upsweep::detail

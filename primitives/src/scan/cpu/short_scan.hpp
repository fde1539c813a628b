// A scan that is over in less time than it takes to make or even find a plan.
#pragma once

#include "upsweep/host_array.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::detail {

/// Scans up to 16,384 elements in place, to the bits that a plan on the CPU gives. It works in one
/// window and on the calling thread, and takes no lock.
void short_scan(const HostArray& data, Op op, bool exclusive);

}  // namespace upsweep::detail

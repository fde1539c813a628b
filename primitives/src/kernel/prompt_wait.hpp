#pragma once

#include <cstdint>

#include "upsweep/device.hpp"

namespace upsweep::detail {

class CudaQueue;

/// As Device::synchronize, for a caller that has just launched a kernel. The stream ends by writing
/// to `signal`, which tells of a short kernel's end most of a microsecond before the driver would.
/// On an idle stream it is the slower way. `signal` is pinned, and serves one wait at a time.
void wait_promptly(const Device& device, std::uint32_t& signal);

/// Defined only in a build with CUDA. Returns whether the work has ended, soon and without a fault.
bool ends_promptly(CudaQueue& queue, std::uint32_t& signal);

}  // namespace upsweep::detail

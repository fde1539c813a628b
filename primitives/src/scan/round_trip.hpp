// A scan of host data on a GPU, in pieces, so that both directions of the bus work at once.
#pragma once

#include "scan/backend.hpp"

namespace upsweep::detail {

/// Returns false, having done nothing, if the data is too short to gain or pieces would round
/// differently from the whole. Defined only in a build with CUDA.
bool scan_on_round_trip(CudaQueue& queue, ScanBackend& backend, const ScanConfig& config,
                        const HostArray& data);

}  // namespace upsweep::detail

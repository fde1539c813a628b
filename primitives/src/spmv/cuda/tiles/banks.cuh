// Ordering each lane's entries so that a warp reads its window with few conflicts.
#pragma once

#include "spmv/cuda/tiles/format.cuh"
#include "spmv/cuda/tiles/windows.hpp"
#include "spmv/cuda/values.cuh"

namespace upsweep::detail::tiles {

/// The words of a LaneOrder for the full tiles. `format` has its row ends, and panels have their
/// own `windows`.
Array order_by_banks(CudaQueue& queue, const Csr& matrix, const Format& format,
                     const Windows& windows);

}  // namespace upsweep::detail::tiles

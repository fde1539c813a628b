// The layouts that a GPU chooses from.
#pragma once

#include <memory>

#include "runtime/cuda/cuda_queue.hpp"
#include "spmv/backend.hpp"

namespace upsweep::detail {

/// Null unless the matrix is small.
std::unique_ptr<SpmvBackend> plan_rows(CudaQueue& queue, const Csr& matrix);

/// Null unless the entries nearly fill a few diagonals.
std::unique_ptr<SpmvBackend> plan_diagonals(CudaQueue& queue, const Csr& matrix);

/// For any matrix with a row.
std::unique_ptr<SpmvBackend> plan_tiles(CudaQueue& queue, const Csr& matrix);

}  // namespace upsweep::detail

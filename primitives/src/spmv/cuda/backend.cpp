#include "spmv/backend.hpp"

#include "spmv/cuda/layouts.hpp"

namespace upsweep::detail {

std::unique_ptr<SpmvBackend> SpmvBackend::cuda(CudaQueue& queue, const Csr& matrix) {
  if (auto rows = plan_rows(queue, matrix)) return rows;
  if (auto diagonals = plan_diagonals(queue, matrix)) return diagonals;
  return plan_tiles(queue, matrix);
}

}  // namespace upsweep::detail

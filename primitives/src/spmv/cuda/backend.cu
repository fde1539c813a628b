#include <algorithm>
#include <bit>

#include "spmv/backend.hpp"
#include "spmv/cuda/kernels.cuh"
#include "spmv/sliced/matrix.hpp"

namespace upsweep::detail {
namespace sliced {
namespace {

/// A small matrix takes as long as its widest slice, so it is spread over the whole card.
unsigned max_width(const Gpu& gpu, std::size_t entries) {
  constexpr std::size_t kLanesPerMultiprocessor = 2048;
  constexpr std::size_t kNarrowest = 8;
  const std::size_t per_lane = entries / (gpu.multiprocessors * kLanesPerMultiprocessor);
  return std::clamp<std::size_t>(std::bit_ceil(per_lane), kNarrowest, kMaxWidth);
}

template <class T>
auto kernel_for(Values values) {
  if (values == Values::plain) return multiply_slices<T, Values::plain>;
  if (values == Values::coded) return multiply_slices<T, Values::coded>;
  return multiply_slices<T, Values::constant>;
}

template <class T>
class CudaSpmv final : public SpmvBackend {
 public:
  CudaSpmv(CudaQueue& queue, const Csr& source)
      : matrix_(queue, source, {.max_width = max_width(queue.gpu(), source.entries())}) {}

  void multiply(Queue& queue, const AnyOperands& any) const override {
    const Layout& layout = matrix_.layout();
    const Operands<T> operands = any.as<T>();
    T* bundle_sums = static_cast<T*>(matrix_.bundle_sums(queue));
    launch(as_cuda(queue), kernel_for<T>(layout.values),
           {.blocks = layout.slice_count / kBundleSlices, .threads = kThreads}, layout, operands,
           bundle_sums);
    if (layout.split_row_count == 0) return;
    launch(as_cuda(queue), finish_split_rows<T>,
           {.blocks = layout.split_row_count, .threads = kLanes}, layout.split_rows, bundle_sums,
           operands);
  }

 private:
  Matrix matrix_;
};

}  // namespace
}  // namespace sliced

std::unique_ptr<SpmvBackend> SpmvBackend::cuda(CudaQueue& queue, const Csr& matrix) {
  return with_matrix_type(matrix.type(), [&]<class T>() -> std::unique_ptr<SpmvBackend> {
    return std::make_unique<sliced::CudaSpmv<T>>(queue, matrix);
  });
}

}  // namespace upsweep::detail

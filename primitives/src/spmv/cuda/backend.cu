#include <algorithm>
#include <bit>

#include "spmv/backend.hpp"
#include "spmv/cuda/kernels.cuh"
#include "spmv/sliced/backend.hpp"

namespace upsweep::detail {
namespace sliced {
namespace {

constexpr unsigned kMaxSlicesPerBlock = 64;

/// A small matrix takes as long as its widest slice, so it is spread over the whole card.
unsigned max_width(const Gpu& gpu, std::size_t entries) {
  constexpr std::size_t kLanesPerMultiprocessor = 2048;
  constexpr std::size_t kNarrowest = 8;
  const std::size_t per_lane = entries / (gpu.multiprocessors * kLanesPerMultiprocessor);
  return std::clamp<std::size_t>(std::bit_ceil(per_lane), kNarrowest, kMaxWidth);
}

/// Narrow slices need company to reuse x from a multiprocessor's cache. Wide ones do not, and small
/// blocks finish more evenly.
unsigned slices_per_block(const Gpu& gpu, const Layout& layout) {
  constexpr std::size_t kFewestBlocksPerMultiprocessor = 16;
  if (layout.step_count >= kBatch * layout.slice_count) return kBundleSlices;
  const std::size_t most =
      layout.slice_count / (gpu.multiprocessors * kFewestBlocksPerMultiprocessor);
  return std::clamp<std::size_t>(std::bit_floor(most), kBundleSlices, kMaxSlicesPerBlock);
}

template <class T>
auto kernel_for(Values values) {
  if (values == Values::plain) return multiply_slices<T, Values::plain>;
  if (values == Values::coded) return multiply_slices<T, Values::coded>;
  return multiply_slices<T, Values::constant>;
}

template <class T>
class CudaSpmv final : public Backend {
 public:
  CudaSpmv(CudaQueue& queue, const Csr& source)
      : Backend(source, {.max_width = max_width(queue.gpu(), source.entries)}),
        per_block_(slices_per_block(queue.gpu(), matrix().layout())) {}

  void multiply(Queue& queue, const AnyOperands& any) const override {
    const Layout& layout = matrix().layout();
    const Operands<T> operands = any.as<T>();
    T* bundle_sums = static_cast<T*>(matrix().bundle_sums(queue));
    const Shape shape{.blocks = ceil_div(layout.slice_count, per_block_),
                      .threads = per_block_ == kMaxSlicesPerBlock ? 512U : 256U,
                      .shared_bytes = per_block_ * kSharedBytesPerSlice<T>};
    launch(as_cuda(queue), kernel_for<T>(layout.values), shape, layout, operands, bundle_sums,
           per_block_);
    if (layout.split_row_count == 0) return;
    launch(as_cuda(queue), finish_split_rows<T>,
           {.blocks = layout.split_row_count, .threads = kLanes}, layout.split_rows, bundle_sums,
           operands);
  }

 private:
  unsigned per_block_;
};

}  // namespace
}  // namespace sliced

std::unique_ptr<SpmvBackend> SpmvBackend::cuda(CudaQueue& queue, const Csr& matrix) {
  return with_matrix_type(matrix.values.type, [&]<class T>() -> std::unique_ptr<SpmvBackend> {
    return std::make_unique<sliced::CudaSpmv<T>>(queue, matrix);
  });
}

}  // namespace upsweep::detail

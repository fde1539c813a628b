#include "spmv/backend.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "runtime/threads.hpp"
#include "spmv/cpu/kernel.hpp"
#include "spmv/cpu/matrix.hpp"

namespace upsweep::detail {
namespace sliced {
namespace {

/// The first slice of each task, and then the number of slices.
std::vector<std::size_t> divide(const Layout& layout) {
  constexpr std::size_t kWorthWakingThreads = 1024;
  const std::size_t total = layout.step_count + layout.slice_count;
  if (total < kWorthWakingThreads) return {0, layout.slice_count};
  // Enough tasks to even out the threads, and long enough ones for prefetching to work.
  const std::size_t steps_per_task = std::clamp<std::size_t>(total / 128, 256, 4096);
  std::vector<std::size_t> starts{0};
  std::size_t steps = 0;
  for (std::size_t i = 0; i < layout.slice_count; ++i) {
    if (steps >= steps_per_task && i % kBundleSlices == 0) {
      starts.push_back(i);
      steps = 0;
    }
    steps += layout.slices[i].width + 1U;
  }
  starts.push_back(layout.slice_count);
  return starts;
}

class CpuSpmv final : public SpmvBackend {
 public:
  CpuSpmv(Queue& queue, const Csr& source)
      : matrix_(queue, source), starts_(divide(matrix_.layout())) {}

  void multiply(Queue& queue, const AnyOperands& operands) const override {
    const Layout& layout = matrix_.layout();
    void* bundle_sums = matrix_.bundle_sums(queue);
    parallel_for(starts_.size() - 1, [&](std::size_t task, int /*thread*/) {
      multiply_slices(
          {layout, matrix_.type(), operands, bundle_sums, starts_[task], starts_[task + 1]});
    });
    with_matrix_type(matrix_.type(), [&]<class T>() {
      const T* sums = static_cast<const T*>(bundle_sums);
      for (const SplitRow& split : std::span(layout.split_rows, layout.split_row_count)) {
        operands.as<T>().store(
            split.row, std::accumulate(sums + split.first_bundle, sums + split.end_bundle, T{}));
      }
    });
  }

  void get_columns(Queue& /*queue*/, std::uint32_t* columns) const override {
    matrix_.get_columns(columns);
  }
  void get_values(Queue& /*queue*/, void* values) const override { matrix_.get_values(values); }
  void set_values(Queue& queue, const void* values) override { matrix_.set_values(queue, values); }

  // A dictionary would take a second gather, which costs a CPU more than the values' bytes do.
  [[nodiscard]] std::string describe() const override {
    return matrix_.layout().value_bytes == 0 ? "slices, one value" : "slices, plain values";
  }

  [[nodiscard]] std::size_t bytes() const override {
    return matrix_.layout().payload_bytes + (matrix_.layout().slice_count * sizeof(Slice));
  }

 private:
  Matrix matrix_;
  std::vector<std::size_t> starts_;
};

}  // namespace
}  // namespace sliced

std::unique_ptr<SpmvBackend> SpmvBackend::cpu(Queue& queue, const Csr& matrix) {
  return std::make_unique<sliced::CpuSpmv>(queue, matrix);
}

}  // namespace upsweep::detail

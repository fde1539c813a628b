#include "scan/backend.hpp"
#include "scan/cuda/kernel.cuh"
#include "scan/operators.hpp"

namespace upsweep::detail {
namespace {

class CudaScan final : public ScanBackend {
 public:
  CudaScan(CudaQueue& queue, const ScanConfig& config)
      : queue_(queue), config_(config), memory_(queue) {}

  void reserve(std::size_t capacity) override { memory_.reserve(capacity * size_of(config_.type)); }

  void scan(ConstSpan input, Span output) override { run<false>(input, output, input.length, {}); }

  void scan_rows(ConstSpan input, const Rows& rows, Span output) override {
    run<true>(input, output, rows.count * rows.length, {.rows = rows});
  }

  void scan_by_flags(ConstSpan input, ConstSpan flags, Span output) override {
    run<true>(input, output, input.length, {.flags = Integers::of(flags)});
  }

  void scan_by_offsets(ConstSpan input, ConstSpan offsets, Span output) override {
    run<true>(input, output, input.length,
              {.offsets = Integers::of(offsets), .bad_offsets = queue_.fault(kBadOffsets)});
  }

 private:
  template <bool kSegmented>
  void run(ConstSpan input, Span output, std::size_t length, const Segments& segments) {
    const Tiling tiling = Tiling::of(queue_.gpu(), length, size_of(config_.type), config_.backward);
    const Shape shape{.blocks = tiling.tiles(),
                      .threads = kTileThreads,
                      .shared_bytes = tiling.tile_bytes() + (kSegmented ? tiling.mark_bytes() : 0)};
    with_operator(config_, [&]<class Operator>(const Operator& op) {
      using T = typename Operator::Element;
      launch(queue_, scan_tiles<Operator, kSegmented>, shape, op, config_.exclusive, tiling,
             input.as<T>(), output.as<T>(), segments, memory_.board());
    });
  }

  CudaQueue& queue_;
  ScanConfig config_;
  BoardMemory memory_;
};

}  // namespace

std::unique_ptr<ScanBackend> ScanBackend::cuda(CudaQueue& queue, const ScanConfig& config) {
  return std::make_unique<CudaScan>(queue, config);
}

}  // namespace upsweep::detail

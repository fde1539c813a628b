#include "scan/backend.hpp"

#include <type_traits>

#include "scan/cuda/kernel.cuh"
#include "scan/operators.hpp"

namespace upsweep::detail {
namespace {

class CudaScan final : public ScanBackend {
 public:
  CudaScan(CudaQueue& queue, const ScanConfig& config)
      : queue_(queue), config_(config), memory_(queue) {}

  void reserve(std::size_t capacity) override {
    memory_.reserve(Tiling::most_tiles(queue_.gpu(), capacity, footprint(0, kWideFlagBytes)));
  }

  void scan(ConstSpan input, Span output) override {
    run(input, output, tiling_of(input, input.length), OneSegment{});
  }

  void scan_rows(ConstSpan input, const Rows& rows, Span output) override {
    run(input, output, tiling_of(input, rows.count * rows.length), RowSegments{rows});
  }

  void scan_by_flags(ConstSpan input, const FlagSource& flags, Span output) override {
    run(input, output, tiling_of(input, input.length, size_of(flags.values.type)),
        ListedSegments{.flags = Flags::of(flags)});
  }

  void scan_by_offsets(ConstSpan input, ConstSpan offsets, Span output) override {
    const Tiling tiling = tiling_of(input, input.length);
    run(input, output, tiling,
        ListedSegments{.offsets = {offsets, tiling, queue_.fault(kBadOffsets)}});
  }

 private:
  static constexpr std::size_t kWideFlagBytes = 4;

  [[nodiscard]] Tiling tiling_of(ConstSpan input, std::size_t length,
                                 std::size_t flag_bytes = 0) const {
    return Tiling::of(queue_.gpu(), length, footprint(size_of(input.type), flag_bytes),
                      config_.backward);
  }

  [[nodiscard]] Footprint footprint(std::size_t input_bytes, std::size_t flag_bytes) const {
    const std::size_t element = size_of(config_.type);
    // Flags as wide as the elements do best in the smaller tiles that would hold them too. The bits
    // of float results must not depend on the flags' width.
    const bool shrinks =
        flag_bytes == kWideFlagBytes && element == kWideFlagBytes && !is_float(config_.type);
    return {.element = element, .read = input_bytes + flag_bytes, .key = shrinks ? flag_bytes : 0};
  }

  template <class Segments>
  void run(ConstSpan input, Span output, const Tiling& tiling, const Segments& segments) {
    Shape shape = marked_shape(tiling, tiling.tiles);
    if constexpr (std::is_same_v<Segments, OneSegment>) shape.shared_bytes = tiling.tile_bytes();
    if constexpr (std::is_same_v<Segments, ListedSegments>)
      shape.blocks = segments.offsets.blocks(tiling);
    const ScanInput source{.data = input.data,
                           .is_narrow = size_of(input.type) < size_of(config_.type),
                           .is_signed = !is_unsigned(config_.type)};
    with_operator(config_, [&]<class Operator>(const Operator& op) {
      using T = typename Operator::Element;
      launch(queue_, scan_tiles<Operator, Segments>, shape, op, config_.exclusive, tiling, source,
             output.as<T>(), segments, memory_.board());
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

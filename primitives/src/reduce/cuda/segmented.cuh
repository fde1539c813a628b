// The reduction of segments, in one launch that spreads any mix of lengths over the whole GPU.
#pragma once

#include "reduce/backend.hpp"
#include "scan/cuda/look_back.cuh"

namespace upsweep::detail {

class CudaSegmentedReduce {
 public:
  CudaSegmentedReduce(CudaQueue& queue, const ScanConfig& config)
      : queue_(queue), config_(config), memory_(queue) {}

  void reserve(std::size_t capacity) {
    const Footprint widest{.element = size_of(config_.type), .key = sizeof(std::uint64_t)};
    memory_.reserve(Tiling::most_tiles(queue_.gpu(), capacity, widest));
  }

  void by_offsets(ConstSpan input, ConstSpan offsets, Span results);
  void by_key(const KeyedReduction& job);

 private:
  /// Whether the segments are so few, or so long on average, that each deserves a block, yet not so
  /// long that most would be shared.
  [[nodiscard]] bool suits_blocks(ConstSpan input, std::size_t segments) const;
  void by_blocks(ConstSpan input, ConstSpan offsets, Span results);

  CudaQueue& queue_;
  ScanConfig config_;
  BoardMemory memory_;
};

}  // namespace upsweep::detail

// The reduction of segments, which threads divide by elements.
#pragma once

#include <memory>
#include <optional>

#include "reduce/backend.hpp"
#include "scan/cpu/chain.hpp"
#include "scan/cpu/kernels.hpp"

namespace upsweep::detail {

class CpuSegmentedReduce {
 public:
  CpuSegmentedReduce(Queue& queue, const ReduceConfig& config);

  void reserve(std::size_t capacity);

  void by_offsets(ConstSpan input, ConstSpan offsets, Span results);
  void by_key(const KeyedReduction& job);

 private:
  /// What a block knows of the segments that reach beyond it.
  struct Border {
    /// The first segment that ends in the block, if any does.
    std::optional<std::size_t> first_segment;
    /// The total of the elements after the last end.
    Carry open;
  };

  template <class Ends>
  void total_block(ConstSpan input, const Block& block, const Chain::Link& link, std::size_t ends,
                   const Ends& for_each_end, Span results);
  void join_borders(std::size_t length, Span results);

  std::unique_ptr<BlockKernels> kernels_;
  /// The result of an empty segment.
  Carry identity_;
  Chain chain_;
  Scratch borders_;
};

}  // namespace upsweep::detail

// The k largest or smallest keys, without sorting the others.
#pragma once

#include <cstddef>

#include "upsweep/plan.hpp"

namespace upsweep {

namespace detail {
class TopK;
}

/// The result is the first `k` elements of a stable sort (see SortConfig): the best key comes
/// first, and among equal keys the one with the lowest index.
struct TopKConfig {
  Type key_type = Type::i32;
  std::size_t k = 1;
  bool smallest = false;
  /// An integer type of 4 or 8 bytes.
  Type index_type = Type::i32;
};

/// An output overlaps nothing.
class UPSWEEP_API TopKPlan : public Plan<TopKConfig, detail::TopK> {
 public:
  TopKPlan(const Device& device, const TopKConfig& config, std::size_t capacity);

  /// Takes at least `k` keys. Each output has `k` elements.
  void run(ConstSpan keys, Span top_keys, Span indices) const;

  /// Selects from each segment, as `SortPlan::run_by_offsets` has them. The outputs have `k`
  /// elements for each. Where a segment has too few keys, the top keys stay as they were and the
  /// indices are -1. Indices count from the start of `keys`.
  void run_by_offsets(ConstSpan keys, ConstSpan offsets, Span top_keys, Span indices) const;

  /// Selects from host data, and waits for the result.
  void run(const HostArray& keys, const HostArray& indices) const;
};

}  // namespace upsweep

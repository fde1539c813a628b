// The sum, product, minimum or maximum of an array, or of each of its segments.
#pragma once

#include <cstddef>

#include "upsweep/plan.hpp"

namespace upsweep {

namespace detail {
class ReduceBackend;
}

struct ReduceConfig {
  Type type = Type::i32;
  Op op = Op::sum;
};

class UPSWEEP_API ReducePlan : public Plan<ReduceConfig, detail::ReduceBackend> {
 public:
  ReducePlan(const Device& device, const ReduceConfig& config, std::size_t capacity);

  /// Writes one element to `result`: the operator's identity if `input` is empty. A float result
  /// has the same bits on every run.
  void run(ConstSpan input, Span result) const;

  /// Writes one result for each segment from `offsets[s]` up to `offsets[s + 1]`. The offsets (4-
  /// or 8-byte integers) start at 0, never decrease and end at the length; others give BadIndex.
  void run_by_offsets(ConstSpan input, ConstSpan offsets, Span results) const;

  /// For each run of consecutive `keys` (any type, one per element) with equal bits, writes its key
  /// and its result; and the number of runs to `count` (one 8-byte integer). The rest of the
  /// outputs is untouched. If one is too short, the result is BadIndex.
  void run_by_key(ConstSpan keys, ConstSpan input, Span unique_keys, Span results,
                  Span count) const;
};

}  // namespace upsweep

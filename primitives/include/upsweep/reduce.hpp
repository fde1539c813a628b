// The sum, product, minimum or maximum of an array.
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
};

}  // namespace upsweep

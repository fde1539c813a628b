// The indices that put keys in order.
#pragma once

#include <cstddef>

#include "upsweep/plan.hpp"

namespace upsweep {

namespace detail {
class Argsort;
}

/// The order is a stable sort's (see SortConfig): the indices of equal keys always ascend.
struct ArgsortConfig {
  Type key_type = Type::i32;
  bool descending = false;
  /// An integer type of 4 or 8 bytes.
  Type index_type = Type::i32;
};

/// A run writes one index for each key, and leaves the keys as they are. The two do not overlap.
class UPSWEEP_API ArgsortPlan : public Plan<ArgsortConfig, detail::Argsort> {
 public:
  ArgsortPlan(const Device& device, const ArgsortConfig& config, std::size_t capacity);

  void run(ConstSpan keys, Span indices) const;

  /// Orders host data, and waits for the result.
  void run(const HostArray& keys, const HostArray& indices) const;
};

}  // namespace upsweep

// Keeps the flagged elements of an array.
#pragma once

#include <cstddef>

#include "upsweep/plan.hpp"

namespace upsweep {

namespace detail {
class CompactBackend;
}

struct CompactConfig {
  Type type = Type::i32;
  /// Writes the kept elements in reverse order, still from the start of the output.
  bool backward = false;
};

class UPSWEEP_API CompactPlan : public Plan<CompactConfig, detail::CompactBackend> {
 public:
  CompactPlan(const Device& device, const CompactConfig& config, std::size_t capacity);

  /// Copies the elements whose flag (1- or 4-byte integers, one per element) is not zero, in order,
  /// to the start of `output`, and writes their number to `count` (one 8-byte integer). The rest of
  /// `output` is untouched. If it is too short for the kept elements, the result is BadIndex.
  /// Going forward, `output` may be `input`.
  void run(ConstSpan input, ConstSpan flags, Span output, Span count) const;
};

}  // namespace upsweep

// Keeps the flagged elements of an array, or one of each run of equal elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "upsweep/plan.hpp"

namespace upsweep {

namespace detail {
class CompactBackend;
}

/// As Java's operators: a NaN is unequal to everything, and -0.0 equals 0.0.
enum class Comparison : std::uint8_t { less, less_equal, greater, greater_equal, equal, not_equal };

struct CompactConfig {
  Type type = Type::i32;
  /// Writes the kept elements in reverse order, still from the start of the output.
  bool backward = false;
};

/// Every run fills its outputs from their start, in the order of the input, leaves the rest of them
/// untouched, and writes the number of kept elements to `count` (one 8-byte integer). An output
/// that is too short gives BadIndex. Going forward, the first output may be `input`.
///
/// Flags are 1- or 4-byte integers, one per element. A run is a stretch of elements with equal
/// bits.
class UPSWEEP_API CompactPlan : public Plan<CompactConfig, detail::CompactBackend> {
 public:
  CompactPlan(const Device& device, const CompactConfig& config, std::size_t capacity);

  /// Keeps the elements whose flag is not zero. With a `limit` (one signed 8-byte integer on the
  /// device, which may be `count`), only that many elements at the start of the input take part.
  void run(ConstSpan input, ConstSpan flags, Span output, Span count,
           std::optional<ConstSpan> limit = {}) const;

  /// Keeps the elements that compare so with `*value`, an element of the plan's type on the host.
  void run_if(ConstSpan input, Comparison comparison, const void* value, Span output,
              Span count) const;

  /// Keeps the indices of the flags that are not zero. The plan's type is that of the indices.
  void run_indices(ConstSpan flags, Span indices, Span count) const;

  /// As `run`, and copies the other elements to `rest`.
  void partition(ConstSpan input, ConstSpan flags, Span kept, Span rest, Span count) const;

  /// Keeps one element of each run.
  void unique(ConstSpan input, Span output, Span count) const;

  /// As `unique`, and writes the runs' `lengths` (4- or 8-byte integers).
  void run_length_encode(ConstSpan input, Span values, Span lengths, Span count) const;

 private:
  /// Returns whether there is work left for the back end.
  [[nodiscard]] bool prepare(std::size_t length, Span count) const;
};

}  // namespace upsweep

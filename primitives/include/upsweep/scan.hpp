// Prefix sums, products, minima and maxima.
#pragma once

#include <cstddef>

#include "upsweep/plan.hpp"

namespace upsweep {

namespace detail {
class ScanBackend;
}

struct ScanConfig {
  Type type = Type::i32;
  Op op = Op::sum;
  /// Each output leaves out its own input, and the first is the operator's identity.
  bool exclusive = false;
  /// Accumulates from the last element; outputs keep their positions.
  bool backward = false;
  /// Exclusive float `min` and `max` start from the largest finite values instead of infinities.
  bool finite_identity = false;
};

/// `count` rows of `length` elements, whose starts lie `pitch` elements apart.
struct Rows {
  std::size_t count = 0;
  std::size_t length = 0;
  std::size_t pitch = 0;
};

/// In every run, `input` and `output` have one length, and are the same array or do not overlap.
/// Float results have the same bits on every run. A plan of 8-byte integers also takes an `input`
/// of 4-byte ones, which it widens with its own signedness.
class UPSWEEP_API ScanPlan : public Plan<ScanConfig, detail::ScanBackend> {
 public:
  ScanPlan(const Device& device, const ScanConfig& config, std::size_t capacity);

  void run(ConstSpan input, Span output) const;

  /// Scans host data in place, and waits for the result.
  void run(const HostArray& data) const;

  /// Scans each row by itself, and leaves the output between the rows untouched. The arrays need
  /// only reach the end of the last row.
  void run_rows(ConstSpan input, const Rows& rows, Span output) const;

  /// A non-zero flag (1- or 4-byte integers, one per element) marks the lowest index of a segment,
  /// in both directions. Index 0 always starts one.
  void run_by_flags(ConstSpan input, ConstSpan flags, Span output) const;

  /// Each run of consecutive `keys` (any type, one per element) with equal bits is a segment.
  void run_by_key(ConstSpan keys, ConstSpan input, Span output) const;

  /// Segment `s` is from `offsets[s]` up to `offsets[s + 1]`. The offsets (4- or 8-byte integers)
  /// start at 0, never decrease and end at the length; others give BadIndex.
  void run_by_offsets(ConstSpan input, ConstSpan offsets, Span output) const;
};

}  // namespace upsweep

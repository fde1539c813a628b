// Stable sorts of keys, alone or with values.
#pragma once

#include <cstddef>
#include <optional>

#include "upsweep/plan.hpp"

namespace upsweep {

namespace detail {
class SortBackend;
}

/// Floats order as in Java: -0.0 before 0.0, and every NaN after infinity. Keys keep their bits,
/// and only equal bits tie. Ties keep their input order, when descending too.
struct SortConfig {
  Type key_type = Type::i32;
  /// 0 for keys alone, else 4 or 8. Values are only moved, so any type of that width will do.
  std::size_t value_bytes = 0;
  bool descending = false;
  /// Compares only this many low bits of integer keys: as an unsigned number, unless it is all.
  std::optional<int> key_bits = std::nullopt;
};

/// All arrays of a run have one length. An output is its own input or overlaps nothing.
class UPSWEEP_API SortPlan : public Plan<SortConfig, detail::SortBackend> {
 public:
  SortPlan(const Device& device, const SortConfig& config, std::size_t capacity);

  void run(ConstSpan keys, Span sorted_keys) const;
  void run(ConstSpan keys, ConstSpan values, Span sorted_keys, Span sorted_values) const;

  /// Sorts each segment from `offsets[s]` up to `offsets[s + 1]`. The offsets (4- or 8-byte
  /// integers) start at 0, never decrease and end at the length; others give BadIndex, and leave
  /// the outputs as they were.
  void run_by_offsets(ConstSpan keys, ConstSpan offsets, Span sorted_keys) const;
  void run_by_offsets(ConstSpan keys, ConstSpan values, ConstSpan offsets, Span sorted_keys,
                      Span sorted_values) const;

  /// Sorts host data in place, and waits for the result. Running out of memory changes nothing.
  void run(const HostArray& keys) const;
  void run(const HostArray& keys, const HostArray& values) const;
};

}  // namespace upsweep

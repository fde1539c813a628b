// What a reduce plan asks of a back end. Arguments are already checked.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "runtime/backend.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::detail {

/// The scan with the same operator. It starts from the identity, which is what empty input gives.
inline ScanConfig as_scan(const ReduceConfig& config) {
  return {.type = config.type, .op = config.op, .exclusive = true};
}

inline constexpr const char* kBadReduceOffsets =
    "reduce: the offsets must start at 0, never decrease and end at the input's length";
inline constexpr const char* kResultsTooShort =
    "reduce by key: an output is too short for the runs";

/// The input is not empty.
struct KeyedReduction {
  ConstSpan keys;
  ConstSpan input;
  Span unique_keys;
  Span results;
  Span count;

  /// How many runs fit.
  [[nodiscard]] std::size_t room() const { return std::min(unique_keys.length, results.length); }
};

class ReduceBackend {
 public:
  static std::unique_ptr<ReduceBackend> cpu(Queue& queue, const ReduceConfig& config);
  static std::unique_ptr<ReduceBackend> cuda(CudaQueue& queue, const ReduceConfig& config);

  virtual ~ReduceBackend() = default;

  /// After this, a run allocates nothing for up to `capacity` elements. Precedes every run.
  virtual void reserve(std::size_t capacity) = 0;

  /// `input` may be empty.
  virtual void reduce(ConstSpan input, Span result) = 0;
  /// `input` may be empty. There is at least one offset, and their values are not yet checked.
  virtual void reduce_by_offsets(ConstSpan input, ConstSpan offsets, Span results) = 0;
  virtual void reduce_by_key(const KeyedReduction& job) = 0;
};

}  // namespace upsweep::detail

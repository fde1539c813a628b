// What a compact plan asks of a back end. Arguments are already checked.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "runtime/backend.hpp"
#include "runtime/portable.hpp"
#include "upsweep/compact.hpp"

namespace upsweep::detail {

/// Where the kept elements go.
struct Destination {
  /// Going forward, it may start where the input does.
  Span output;
  Span count;
  /// The message for an output that is too short.
  const char* too_short;
};

/// How many of `length` elements are within a `limit` in device memory, which may be null.
UPSWEEP_HOST_DEVICE inline std::size_t limited(std::size_t length, const std::int64_t* limit) {
  if (limit == nullptr) return length;
  const std::int64_t most = *limit;
  return most < 0 ? 0 : std::min(length, static_cast<std::size_t>(most));
}

/// No input is empty.
class CompactBackend {
 public:
  static std::unique_ptr<CompactBackend> cpu(Queue& queue, const CompactConfig& config);
  static std::unique_ptr<CompactBackend> cuda(CudaQueue& queue, const CompactConfig& config);

  virtual ~CompactBackend() = default;

  /// After this, a run allocates nothing for up to `capacity` elements. Precedes every run.
  virtual void reserve(std::size_t capacity) = 0;

  virtual void keep_flagged(ConstSpan input, ConstSpan flags, const std::int64_t* limit,
                            const Destination& to) = 0;
  virtual void keep_if(ConstSpan input, Comparison comparison, const void* value,
                       const Destination& to) = 0;
  virtual void list_indices(ConstSpan flags, const Destination& to) = 0;
  virtual void partition(ConstSpan input, ConstSpan flags, const Destination& to, Span rest) = 0;
  /// `lengths` has room for as many runs as the output.
  virtual void encode_runs(ConstSpan input, const Destination& to, std::optional<Span> lengths) = 0;
};

}  // namespace upsweep::detail

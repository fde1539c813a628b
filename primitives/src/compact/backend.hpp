// What a compact plan asks of a back end. Arguments are already checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/backend.hpp"
#include "upsweep/compact.hpp"

namespace upsweep::detail {

inline constexpr const char* kOutputTooShort =
    "compact: the output is too short for the flagged elements";

class CompactBackend {
 public:
  static std::unique_ptr<CompactBackend> cpu(Queue& queue, const CompactConfig& config);
  static std::unique_ptr<CompactBackend> cuda(CudaQueue& queue, const CompactConfig& config);

  virtual ~CompactBackend() = default;

  /// After this, `compact` allocates nothing for up to `capacity` elements. Precedes every run.
  virtual void reserve(std::size_t capacity) = 0;

  /// `input` is not empty. Going forward, `output` may start where `input` does.
  virtual void compact(ConstSpan input, ConstSpan flags, Span output, std::uint64_t* count) = 0;
};

}  // namespace upsweep::detail

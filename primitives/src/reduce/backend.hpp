// What a reduce plan asks of a back end. Arguments are already checked.
#pragma once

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

class ReduceBackend {
 public:
  static std::unique_ptr<ReduceBackend> cpu(Queue& queue, const ReduceConfig& config);
  static std::unique_ptr<ReduceBackend> cuda(CudaQueue& queue, const ReduceConfig& config);

  virtual ~ReduceBackend() = default;

  /// After this, `reduce` allocates nothing for up to `capacity` elements. Precedes every run.
  virtual void reserve(std::size_t capacity) = 0;

  /// `input` may be empty.
  virtual void reduce(ConstSpan input, Span result) = 0;
};

}  // namespace upsweep::detail

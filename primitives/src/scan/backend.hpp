// What a scan plan asks of a back end. Arguments are already checked, except the offsets' values.
#pragma once

#include <cstddef>
#include <memory>

#include "runtime/backend.hpp"
#include "scan/flags.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::detail {

inline constexpr const char* kBadOffsets =
    "scan: the offsets must start at 0, never decrease and end at the input's length";

/// The output is the input or overlaps nothing. Only `scan_by_offsets` is given empty input. A
/// scan of 8-byte integers may be given 4-byte ones.
class ScanBackend {
 public:
  static std::unique_ptr<ScanBackend> cpu(Queue& queue, const ScanConfig& config);
  static std::unique_ptr<ScanBackend> cuda(CudaQueue& queue, const ScanConfig& config);

  virtual ~ScanBackend() = default;

  /// After this, a scan of up to `capacity` elements allocates nothing. Precedes every scan.
  virtual void reserve(std::size_t capacity) = 0;

  virtual void scan(ConstSpan input, Span output) = 0;
  /// There are at least two rows, and they do not overlap.
  virtual void scan_rows(ConstSpan input, const Rows& rows, Span output) = 0;
  virtual void scan_by_flags(ConstSpan input, const FlagSource& flags, Span output) = 0;
  /// There is at least one offset. Four-byte offsets are read as unsigned.
  virtual void scan_by_offsets(ConstSpan input, ConstSpan offsets, Span output) = 0;

  /// Scans a host array in place; or returns false, and the plan sends it through a device array.
  virtual bool scan_on_host(const HostArray& /*data*/) { return false; }
};

}  // namespace upsweep::detail

// Host data of any size, sent through one or more devices in pieces.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "upsweep/compact.hpp"
#include "upsweep/errors.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/scan.hpp"
#include "upsweep/sort.hpp"

namespace upsweep {

/// The progress function asked to stop. Each operation says what its arrays then hold.
struct UPSWEEP_API Cancelled : Error {
  using Error::Error;
};

struct StreamingConfig {
  /// Gets the fraction done, on the calling thread: 0 first, then after each piece and at least
  /// every 0.1 s, and 1 last. Returning false, or throwing, stops the call once the pieces under
  /// way are done; false at 1 comes too late.
  std::function<bool(double)> progress = nullptr;
  /// The most bytes of an array in one piece. With 0 the library chooses. A sort takes more
  /// where it would otherwise have over 2,048 pieces.
  std::size_t piece_bytes = 0;
};

/// Calls block, stay within each device's memory budget, and allocate before their first write.
/// Each device takes the next piece when it is free, so faster ones take more. Float sums and
/// products use only the first device, and their bits depend on the size of the pieces.
class UPSWEEP_API Streaming {
 public:
  explicit Streaming(std::vector<Device> devices, StreamingConfig config = {});

  /// Sorts in place. Cancelled, it leaves the same keys in another order.
  void sort(const SortConfig& config, const HostArray& keys) const;

  /// Sorts in place and stably, which takes host memory for a second copy; so does a sort by
  /// `key_bits`. Cancelled, it leaves the same pairs in another order.
  void sort(const SortConfig& config, const HostArray& keys, const HostArray& values) const;

  /// Scans in place. Cancelled, it leaves a stretch from the scan's start done and the rest as it
  /// was.
  void scan(const ScanConfig& config, const HostArray& data) const;

  /// Writes one element to `result`.
  void reduce(const ReduceConfig& config, const HostArray& input, const HostArray& result) const;

  /// As CompactPlan does, and returns the count. Going forward, `output` may be `input`. Cancelled,
  /// or with too short an output, it has written only some of the kept elements.
  [[nodiscard]] std::size_t compact(const CompactConfig& config, const HostArray& input,
                                    const HostArray& flags, const HostArray& output) const;

 private:
  std::vector<Device> devices_;
  StreamingConfig config_;
};

}  // namespace upsweep

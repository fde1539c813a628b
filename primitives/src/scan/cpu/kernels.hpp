// What one thread does to one block, with the widest vectors that the processor has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "scan/cpu/chain.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::detail {

struct ScanJob {
  const void* input;
  void* output;
  /// Null, or a non-zero byte for each element at which the scan enters a segment.
  const std::uint8_t* restarts;
  std::size_t length;
  /// The input this many elements further on is prefetched meanwhile.
  std::ptrdiff_t ahead;
};

/// Float results do not depend on the width of the vectors or on any address.
class BlockKernels {
 public:
  static std::unique_ptr<BlockKernels> of(const ScanConfig& config);
  /// For input of 4-byte integers. Null unless the configuration is of 8-byte ones.
  static std::unique_ptr<BlockKernels> widening(const ScanConfig& config);

  virtual ~BlockKernels() = default;

  [[nodiscard]] virtual Carry start() const = 0;
  [[nodiscard]] virtual JoinCarries join() const = 0;
  virtual void store(Carry total, void* element) const = 0;

  [[nodiscard]] virtual Carry total(const void* input, std::size_t length) const = 0;

  /// Goes on from `carry`, and returns where it ends.
  [[nodiscard]] virtual Carry scan(const ScanJob& job, Carry carry) const = 0;
};

}  // namespace upsweep::detail

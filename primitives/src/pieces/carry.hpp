// Joins the scans or reductions of pieces, wherever they lie, into those of the whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "pieces/relay.hpp"
#include "upsweep/reduce.hpp"
#include "upsweep/scan.hpp"

namespace upsweep::detail {

/// One element of any type, in the low bytes.
using ElementBits = std::uint64_t;

/// Waits for `device`.
ElementBits read_element(const Device& device, ConstSpan array, std::size_t index);

/// The running total of a scan or reduction. Pieces are numbered in the order of the scan.
class Carry {
 public:
  /// What one thread needs for the pieces that it takes.
  struct Tools {
    Tools(const Device& device, const ScanConfig& config, std::size_t capacity)
        : reduce(device, {config.type, config.op}, capacity),
          scan(device, config, capacity),
          total(device.allocate(config.type, 1)) {}

    ReducePlan reduce;
    ScanPlan scan;
    Array total;
  };

  explicit Carry(const ScanConfig& config);

  /// Adds the piece that `load` returns to the total.
  void reduce(std::size_t piece, Tools& tools, const std::function<ConstSpan()>& load);

  /// The same, and scans that piece in place, as part of the whole.
  void scan(std::size_t piece, Tools& tools, const std::function<Span()>& load);

  /// Once every piece is reduced, writes the total to the one element of `result`.
  void write_total(const HostArray& result) const;

 private:
  /// Empty while there have been no elements; not the identity, which would turn -0.0 into 0.0.
  using Total = std::optional<ElementBits>;

  Total pass(std::size_t piece, Tools& tools, const std::function<ConstSpan()>& load);
  [[nodiscard]] Total combine(Total earlier, Total later) const;
  /// What an exclusive scan starts from.
  [[nodiscard]] ElementBits identity() const;

  ScanConfig config_;
  ReducePlan on_host_;
  Relay<Total> relay_;
};

}  // namespace upsweep::detail

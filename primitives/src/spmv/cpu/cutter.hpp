// Decides which entries each slice takes, and how their columns are stored.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "spmv/cpu/layout.hpp"
#include "spmv/csr.hpp"

namespace upsweep::detail::sliced {

/// All of a slice but its position, offsets and values.
struct Draft {
  Slice slice{};
  std::array<Step, kMaxWidth> steps{};
  std::array<std::uint8_t, kLanes> row_table{};
  /// Each lane's first entry in the CSR arrays. Its later ones are 2^lane_shift apart.
  std::array<std::size_t, kLanes> first_entry{};
};

/// Divides a matrix into pieces, each a bundle or a window of rows, that threads cut independently.
class Cutter {
 public:
  explicit Cutter(const Csr& matrix);

  [[nodiscard]] std::size_t pieces() const;
  [[nodiscard]] std::size_t bundles() const { return bundles_.size(); }
  [[nodiscard]] const std::vector<SplitRow>& split_rows() const { return split_rows_; }

  using Visitor = std::function<void(const Draft&)>;
  /// Visits the slices of a piece in order.
  void cut(std::size_t piece, const Visitor& visit) const;

 private:
  struct Bundle {
    std::uint32_t row;
    std::size_t begin;
    std::size_t end;
  };

  [[nodiscard]] std::size_t length(std::size_t row) const {
    return matrix_.offsets[row + 1] - matrix_.offsets[row];
  }
  [[nodiscard]] bool is_long(std::size_t row) const;
  void cut_bundle(const Bundle& bundle, const Visitor& visit) const;
  void cut_window(std::size_t first_row, const Visitor& visit) const;

  const Csr& matrix_;
  std::vector<Bundle> bundles_;
  std::vector<SplitRow> split_rows_;
};

}  // namespace upsweep::detail::sliced

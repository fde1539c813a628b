// A sparse matrix, planned once and multiplied many times.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

#include "upsweep/device.hpp"

namespace upsweep {

namespace detail {
class SpmvBackend;
struct Csr;
}  // namespace detail

/// Holds its own copy of the entries, as `f32`, `f64`, or 4-byte integers, which wrap. Copies of
/// the handle share it.
class UPSWEEP_API SparseMatrix {
 public:
  /// From zero-based CSR: `rows + 1` offsets, and a column and a value per entry. Offsets and
  /// columns are 4- or 8-byte integers. A row's columns may come in any order; duplicates add.
  static SparseMatrix from_csr(const Device& device, std::size_t rows, std::size_t columns,
                               const HostArray& row_offsets, const HostArray& column_indices,
                               const HostArray& values);

  /// Reads a Matrix Market file, plain or gzipped.
  static SparseMatrix read_matrix_market(const Device& device, const std::filesystem::path& path,
                                         Type type);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// After adding duplicates; explicit zeros count.
  [[nodiscard]] std::size_t entries() const { return entries_; }

  /// y = alpha A x + beta y, with the same bits on every run. With `beta` 0, `y` is not read. It
  /// runs on the device that owns `y`, which is the matrix's own or a fork of it. `x` and `y` may
  /// not overlap. For integers, `alpha` and `beta` must be whole numbers of 32 bits.
  void multiply(ConstSpan x, Span y, double alpha = 1, double beta = 0) const;

 private:
  SparseMatrix(Device device, const detail::Csr& matrix);

  Device device_;
  Type type_;
  std::size_t rows_;
  std::size_t columns_;
  std::size_t entries_;
  std::shared_ptr<const detail::SpmvBackend> backend_;
};

}  // namespace upsweep

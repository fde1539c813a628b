// A sparse matrix, planned once and multiplied many times.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "upsweep/device.hpp"

namespace upsweep {

namespace detail {
struct Assembly;
}

/// Holds its own copy of the entries, as `f32`, `f64`, or 4-byte integers, which wrap. Copies of
/// the handle share it. Making one waits for the device.
///
/// A call with an output runs on the device that owns the output, which is the matrix's own or a
/// fork of it.
class UPSWEEP_API SparseMatrix {
 public:
  /// From zero-based CSR: `rows + 1` offsets, and a column and a value per entry. Offsets and
  /// columns are 4- or 8-byte integers. A row's columns may come in any order; duplicates add.
  static SparseMatrix from_csr(const Device& device, std::size_t rows, std::size_t columns,
                               ConstSpan row_offsets, ConstSpan column_indices, ConstSpan values);
  static SparseMatrix from_csr(const Device& device, std::size_t rows, std::size_t columns,
                               const HostArray& row_offsets, const HostArray& column_indices,
                               const HostArray& values);

  /// From a zero-based row, a column and a value per entry, in any order; duplicates add.
  static SparseMatrix from_coordinates(const Device& device, std::size_t rows, std::size_t columns,
                                       ConstSpan row_indices, ConstSpan column_indices,
                                       ConstSpan values);
  static SparseMatrix from_coordinates(const Device& device, std::size_t rows, std::size_t columns,
                                       const HostArray& row_indices,
                                       const HostArray& column_indices, const HostArray& values);

  /// Reads a Matrix Market file, plain or gzipped.
  static SparseMatrix read_matrix_market(const Device& device, const std::filesystem::path& path,
                                         Type type);

  [[nodiscard]] const Device& device() const;
  [[nodiscard]] Type type() const;
  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] std::size_t columns() const;
  /// After adding duplicates; explicit zeros count.
  [[nodiscard]] std::size_t entries() const;

  /// How the matrix is stored, in words: for example "7 diagonals, one value for each".
  [[nodiscard]] std::string layout() const;
  /// What a multiply reads of the matrix, divided by `entries()`, or by 1 if there are none.
  [[nodiscard]] double bytes_per_entry() const;

  /// y = alpha A x + beta y, with the same bits on every run. With `beta` 0, `y` is not read. `x`
  /// and `y` may not overlap. For integers, `alpha` and `beta` must be whole numbers of 32 bits.
  void multiply(ConstSpan x, Span y, double alpha = 1, double beta = 0) const;

  /// A new matrix, planned for itself.
  [[nodiscard]] SparseMatrix transpose() const;
  /// Writes `min(rows(), columns())` elements, with 0 where there is no entry.
  void diagonal(Span output) const;

  /// These three write the matrix as CSR, with ascending columns in each row. Offsets and columns
  /// go to 4- or 8-byte integers.
  void row_offsets(Span output) const;
  void column_indices(Span output) const;
  void values(Span output) const;

  /// Replaces the values, and keeps the plan. They come as those did that the matrix was made from:
  /// as many, in that order. For a file or a transpose, they come as `values` writes them.
  void set_values(ConstSpan values) const;
  void set_values(const HostArray& values) const;

 private:
  struct State;

  SparseMatrix(const Device& device, detail::Assembly assembly, ConstSpan values);

  std::shared_ptr<State> state_;
};

}  // namespace upsweep

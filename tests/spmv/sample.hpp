// Matrices to test with, and plain serial code that multiplies them.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "upsweep/sparse_matrix.hpp"

namespace upsweep::testing {

inline constexpr std::array kMatrixTypes{Type::f32, Type::f64, Type::i32};

/// Numbers of any type travel through these tests as doubles.
using Numbers = std::vector<double>;

/// CSR as a caller would give it.
struct Sample {
  std::size_t columns = 0;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int32_t> indices;
  Numbers values;

  [[nodiscard]] std::size_t rows() const { return offsets.size() - 1; }
  void add(std::size_t column, double value = 1);
  void end_row();
  [[nodiscard]] SparseMatrix on(const Device& device, Type type) const;
};

/// Row r has `lengths[r]` columns, in no order, at most `reach` apart. Its values are 1.
Sample with_row_lengths(const std::vector<std::size_t>& lengths, std::size_t columns,
                        std::size_t reach, std::uint64_t seed = 1);

/// A square matrix of ones on the given diagonals, less one entry in `drop_one_in` if that is not
/// 0.
Sample with_diagonals(std::size_t size, const std::vector<int>& diagonals,
                      unsigned drop_one_in = 0);

/// Whole numbers around zero, with `distinct` values in turn; and random ones that a float holds.
Numbers whole_numbers(std::size_t length, std::size_t distinct);
Numbers fractions(std::size_t length, std::uint64_t seed);

Array to_array(const Device& device, Type type, const Numbers& numbers);
Numbers to_numbers(const Device& device, ConstSpan span);

/// alpha A x + beta y, from arrays between guards. An empty `y` is poisoned, and only then is x
/// aligned.
Numbers multiply(const SparseMatrix& matrix, const Numbers& x, const Numbers& y = {},
                 double alpha = 1, double beta = 0);

/// Whether the matrix gives back exactly `sample`, whose rows' columns ascend.
::testing::AssertionResult holds(const SparseMatrix& matrix, const Sample& sample);

/// Multiplies with beta 0 and otherwise, beside the oracle. Floats must be within the documented
/// bound; they must be exact, as integers must, in rows where no sum can round.
::testing::AssertionResult multiplies_right(const Device& device, Type type, const Sample& sample,
                                            const Numbers& x);
::testing::AssertionResult multiplies_right(const SparseMatrix& matrix, const Sample& sample,
                                            const Numbers& x);

/// Whether infinities in x reach only the rows that use them. The values are whole and positive.
::testing::AssertionResult confines_infinities(const Device& device, const Sample& sample);

}  // namespace upsweep::testing

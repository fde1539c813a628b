#include "spmv/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "support/arrays.hpp"

namespace upsweep::testing {
namespace {

struct Exact {
  long double result = 0;
  long double magnitude = 0;
  bool whole = true;

  void add(long double term) {
    result += term;
    magnitude += std::abs(term);
    whole = whole && term == static_cast<long double>(static_cast<std::int64_t>(term));
  }
};

long double tolerance(const Exact& exact, std::size_t length, Type type) {
  const long double unit = type == Type::f32 ? 0x1p-24 : 0x1p-53;
  if (!is_float(type) || (exact.whole && exact.magnitude * unit < 1)) return 0;
  return (std::min(length, 48 + (length / 512)) + 4) * unit * exact.magnitude;
}

}  // namespace

void Sample::add(std::size_t column, double value) {
  indices.push_back(static_cast<std::int32_t>(column));
  values.push_back(value);
}

void Sample::end_row() { offsets.push_back(std::ssize(indices)); }

SparseMatrix Sample::on(const Device& device, Type type) const {
  const Array typed = to_array(Device::cpu(), type, values);
  return SparseMatrix::from_csr(device, rows(), columns, HostView(offsets), HostView(indices),
                                HostView(typed.span().data, typed.length(), type));
}

Sample with_row_lengths(const std::vector<std::size_t>& lengths, std::size_t columns,
                        std::size_t reach, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Sample sample;
  sample.columns = columns;
  for (const std::size_t length : lengths) {
    const std::size_t span = std::max(reach, length);
    const std::size_t first = (columns - span) * sample.rows() / lengths.size();
    for (std::size_t i = 0; i < length; ++i) {
      sample.add(first + (i * (span / length)) + (random() % (span / length)));
    }
    std::shuffle(sample.indices.begin() + sample.offsets.back(), sample.indices.end(), random);
    sample.end_row();
  }
  return sample;
}

Sample with_diagonals(std::size_t size, const std::vector<int>& diagonals, unsigned drop_one_in) {
  std::mt19937_64 random(size);
  Sample sample;
  sample.columns = size;
  for (std::size_t row = 0; row < size; ++row) {
    for (const int diagonal : diagonals) {
      const bool dropped = drop_one_in != 0 && random() % drop_one_in == 0;
      if (row + diagonal < size && !dropped) sample.add(row + diagonal);
    }
    sample.end_row();
  }
  return sample;
}

Numbers whole_numbers(std::size_t length, std::size_t distinct) {
  const double lowest = 3 - std::floor(static_cast<double>(distinct) / 2);
  Numbers numbers(length);
  for (std::size_t i = 0; i < length; ++i) numbers[i] = lowest + static_cast<double>(i % distinct);
  return numbers;
}

Numbers fractions(std::size_t length, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<float> distribution(-1, 1);
  Numbers numbers(length);
  for (double& number : numbers) number = distribution(random);
  return numbers;
}

Array to_array(const Device& device, Type type, const Numbers& numbers) {
  if (type == Type::f64) return device.copy_of(numbers);
  if (type == Type::f32) return device.copy_of(std::vector<float>(numbers.begin(), numbers.end()));
  return device.copy_of(std::vector<std::int32_t>(numbers.begin(), numbers.end()));
}

Numbers to_numbers(const Device& device, ConstSpan span) {
  const auto widen = [](const auto& narrow) { return Numbers(narrow.begin(), narrow.end()); };
  if (span.type == Type::f64) return device.to_vector<double>(span);
  if (span.type == Type::f32) return widen(device.to_vector<float>(span));
  return widen(device.to_vector<std::int32_t>(span));
}

Numbers multiply(const SparseMatrix& matrix, const Numbers& x, const Numbers& y, double alpha,
                 double beta) {
  const Device& device = matrix.device();
  const Guarded input(device, matrix.type(), x.size(), y.empty() ? 0 : 1);
  const Guarded output(device, matrix.type(), matrix.rows(), 3);
  device.copy(to_array(device, matrix.type(), x), input);
  device.fill_bytes(output, 0xff);  // NaNs, which a beta of 0 must not read
  if (!y.empty()) device.copy(to_array(device, matrix.type(), y), output);
  matrix.multiply(input, output, alpha, beta);
  return to_numbers(device, output);
}

::testing::AssertionResult holds(const SparseMatrix& matrix, const Sample& sample) {
  if (matrix.rows() != sample.rows() || matrix.columns() != sample.columns) {
    return ::testing::AssertionFailure() << matrix.rows() << " x " << matrix.columns();
  }
  const Device& device = matrix.device();
  const Guarded offsets(device, Type::i64, matrix.rows() + 1, 1);
  const Guarded indices(device, Type::i32, matrix.entries(), 1);
  const Guarded values(device, matrix.type(), matrix.entries(), 1);
  matrix.row_offsets(offsets);
  matrix.column_indices(indices);
  matrix.values(values);
  if (auto same = same_bits(offsets.read<std::int64_t>(), sample.offsets); !same) {
    return same << " among the offsets";
  }
  if (auto same = same_bits(indices.read<std::int32_t>(), sample.indices); !same) {
    return same << " among the columns";
  }
  return same_bits(to_numbers(device, values), sample.values) << " among the values";
}

::testing::AssertionResult multiplies_right(const Device& device, Type type, const Sample& sample,
                                            const Numbers& x) {
  return multiplies_right(sample.on(device, type), sample, x);
}

::testing::AssertionResult multiplies_right(const SparseMatrix& matrix, const Sample& sample,
                                            const Numbers& x) {
  const Type type = matrix.type();
  const Numbers y = whole_numbers(sample.rows(), 11);
  for (const auto& [alpha, beta] : {std::pair(2.0, 0.0), std::pair(-2.0, 3.0)}) {
    const Numbers actual = multiply(matrix, x, beta == 0 ? Numbers() : y, alpha, beta);
    for (std::size_t row = 0; row < sample.rows(); ++row) {
      Exact exact;
      exact.add(beta * y[row]);
      for (auto i = sample.offsets[row]; i < sample.offsets[row + 1]; ++i) {
        exact.add(static_cast<long double>(alpha) * sample.values[i] * x[sample.indices[i]]);
      }
      const std::size_t length = sample.offsets[row + 1] - sample.offsets[row];
      if (std::abs(actual[row] - exact.result) <= tolerance(exact, length, type)) continue;
      return ::testing::AssertionFailure()
             << name_of(type) << ", beta " << beta << ": row " << row << " of " << sample.rows()
             << ", with " << length << " entries, is " << actual[row] << ", not " << exact.result;
    }
  }
  return ::testing::AssertionSuccess();
}

::testing::AssertionResult confines_infinities(const Device& device, const Sample& sample) {
  Numbers x(sample.columns, 1);
  for (std::size_t i = 0; i < x.size(); i += 17) x[i] = HUGE_VAL;
  x.back() = HUGE_VAL;
  Numbers expected(sample.rows());
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    for (auto i = sample.offsets[row]; i < sample.offsets[row + 1]; ++i) {
      expected[row] += sample.values[i] * x[sample.indices[i]];
    }
  }
  return same_bits(multiply(sample.on(device, Type::f64), x), expected);
}

}  // namespace upsweep::testing

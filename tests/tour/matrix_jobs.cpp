#include <random>
#include <set>

#include "spmv/sample.hpp"
#include "tour/jobs.hpp"

namespace upsweep::testing {
namespace {

constexpr std::size_t kManyEntries = 1'700'000;

Column typed(Type type, const Numbers& numbers) {
  const Device cpu = Device::cpu();
  return {cpu, to_array(cpu, type, numbers)};
}

/// Multiplies with each number of `distinct` values, and reads the entries back.
Job multiplying(std::string name, Type type, const Sample& sample,
                const std::vector<std::size_t>& distinct) {
  std::vector<Column> values;
  values.reserve(distinct.size());
  for (const std::size_t count : distinct) {
    values.push_back(typed(type, whole_numbers(sample.values.size(), count)));
  }
  const Column x = typed(type, whole_numbers(sample.columns, 3));
  const Column offsets(sample.offsets);
  const Column columns(sample.indices);
  return {std::move(name), [=](Stage& s) {
            const std::size_t rows = offsets.length() - 1;
            const ConstSpan input = s.input(x);
            const SparseMatrix& matrix = s.plan([&] {
              return SparseMatrix::from_csr(s.device(), rows, x.length(), offsets.view(),
                                            columns.view(), values.back().view());
            });
            for (const Column& entries : values) {
              matrix.set_values(entries.view());
              matrix.multiply(input, s.output(type, rows));
            }
            matrix.column_indices(s.output(Type::i32, matrix.entries()));
            matrix.values(s.output(type, matrix.entries()));
            matrix.diagonal(s.output(type, std::min(rows, x.length())));
          }};
}

/// With ascending, distinct columns in each row, which spare the plan a sort.
Sample in_order(const Sample& sample) {
  Sample ordered;
  ordered.columns = sample.columns;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    const auto first = sample.indices.begin();
    for (const int column :
         std::set(first + sample.offsets[row], first + sample.offsets[row + 1])) {
      ordered.add(column);
    }
    ordered.end_row();
  }
  return ordered;
}

/// Short rows, and one that crosses tiles.
Sample scattered(std::size_t entries, std::size_t columns, std::size_t reach) {
  std::vector<std::size_t> lengths(entries / 8);
  for (std::size_t row = 0; row < lengths.size(); ++row) lengths[row] = row % 17;
  lengths[1] = entries / 100;
  return with_row_lengths(lengths, columns, reach);
}

Sample with_hot_columns() {
  Sample graph = scattered(kManyEntries * 5 / 4, 500'009, 500'009);
  std::mt19937 random(1);
  for (std::int32_t& column : graph.indices) {
    const std::size_t ranks = std::size_t{2} << (random() % 19);
    column = static_cast<std::int32_t>(random() % ranks * 7919 % graph.columns);
  }
  return graph;
}

}  // namespace

Jobs matrices(Type type) {
  const Sample sample = scattered(4000, 700, 700);
  const Column columns(sample.indices);
  const Column rows(std::vector(sample.indices.rbegin(), sample.indices.rend()));
  const Column values = typed(type, whole_numbers(columns.length(), 9));
  const auto transpose = [=](Stage& s) {
    const ConstSpan row_indices = s.input(rows);
    const ConstSpan column_indices = s.input(columns);
    const ConstSpan entries = s.input(values);
    const SparseMatrix& matrix = s.plan([&] {
      return SparseMatrix::from_coordinates(s.device(), 700, 700, row_indices, column_indices,
                                            entries);
    });
    const SparseMatrix& transposed = s.plan([&] { return matrix.transpose(); });
    transposed.row_offsets(s.output(Type::i64, 701));
    transposed.multiply(entries.slice(0, 700), s.output(type, 700));
  };
  return {multiplying("rows", type, in_order(sample), {1, 200, 300}), {"coordinates", transpose}};
}

Jobs large_matrices(Type type) {
  return {multiplying("diagonals", type, with_diagonals(kManyEntries / 4, {-70, -1, 0, 1, 70}, 50),
                      {1, 200, 300}),
          multiplying("windows", type, in_order(scattered(kManyEntries, 300'000, 3000)), {200}),
          multiplying("hot columns", type, in_order(with_hot_columns()), {300})};
}

}  // namespace upsweep::testing

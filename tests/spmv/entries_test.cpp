// Entries going in and coming out: coordinates, CSR, the transpose, the diagonal and new values.
#include <algorithm>
#include <atomic>
#include <map>
#include <random>
#include <thread>

#include "spmv/sample.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/recording.hpp"

namespace upsweep::testing {
namespace {

using Ints = std::vector<std::int32_t>;
using Longs = std::vector<std::int64_t>;

struct Triplets {
  std::size_t rows;
  std::size_t columns;
  Ints row_indices;
  Longs column_indices;
  Numbers values;

  /// The oracle: canonical CSR, by way of a map.
  [[nodiscard]] Sample canonical(bool transposed = false) const {
    std::vector<std::map<std::int64_t, double>> maps(transposed ? columns : rows);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::int64_t row = row_indices[i];
      maps[transposed ? column_indices[i] : row][transposed ? row : column_indices[i]] += values[i];
    }
    Sample sample;
    sample.columns = transposed ? rows : columns;
    for (const auto& row : maps) {
      for (const auto& [column, value] : row) sample.add(column, value);
      sample.end_row();
    }
    return sample;
  }

  [[nodiscard]] SparseMatrix on(const Device& device, Type type) const {
    return SparseMatrix::from_coordinates(device, rows, columns, device.copy_of(row_indices),
                                          device.copy_of(column_indices),
                                          to_array(device, type, values));
  }
};

Triplets scattered(std::size_t rows, std::size_t columns, std::size_t length) {
  std::mt19937_64 random(length);
  Triplets triplets{rows, columns, {}, {}, whole_numbers(length, 300)};
  for (std::size_t i = 0; i < length; ++i) {
    triplets.row_indices.push_back(static_cast<std::int32_t>(random() % rows));
    triplets.column_indices.push_back(static_cast<std::int64_t>(random() % columns));
  }
  return triplets;
}

std::vector<Triplets> shapes() {
  return {scattered(0, 0, 0),          scattered(3, 4, 0),      scattered(1, 1, 1),
          scattered(1, 1, 50),         scattered(40, 30, 2000), scattered(5000, 9000, 700),
          scattered(3, 90'000, 40'000)};
}

class SpmvEntries : public DeviceTest {};
UPSWEEP_RUN_ON_EVERY_BACKEND(SpmvEntries);

TEST_P(SpmvEntries, CoordinatesInAnyOrderAndTheirTranspose) {
  for (const Triplets& triplets : shapes()) {
    for (const Type type : kMatrixTypes) {
      const SparseMatrix matrix = triplets.on(device, type);
      EXPECT_TRUE(holds(matrix, triplets.canonical()));
      EXPECT_TRUE(holds(matrix.transpose(), triplets.canonical(true)));
    }
  }
}

TEST_P(SpmvEntries, RowOrderColumnOrderAndShuffledGiveTheSameBits) {
  Sample sample = with_diagonals(900, {-70, -2, 0, 1, 300}, 7);
  sample.values = fractions(sample.values.size(), 1);
  const Numbers x = fractions(900, 2);
  const Numbers expected = multiply(sample.on(device, Type::f32), x);
  std::vector<std::tuple<std::int32_t, std::int32_t, float>> entries;
  for (std::int32_t row = 0; row < 900; ++row) {
    for (auto i = sample.offsets[row]; i < sample.offsets[row + 1]; ++i) {
      entries.emplace_back(sample.indices[i], row, sample.values[i]);
    }
  }
  for (std::uint32_t order = 0; order < 3; ++order) {
    if (order == 1) std::ranges::sort(entries);
    if (order == 2) std::shuffle(entries.begin(), entries.end(), std::mt19937(order));
    Ints rows;
    Ints columns;
    std::vector<float> values;
    for (const auto& [column, row, value] : entries) {
      rows.push_back(row);
      columns.push_back(column);
      values.push_back(value);
    }
    const SparseMatrix matrix = SparseMatrix::from_coordinates(
        device, 900, 900, MovingArray(rows), MovingArray(columns), MovingArray(values));
    EXPECT_TRUE(same_bits(multiply(matrix, x), expected)) << "order " << order;
  }
}

TEST_P(SpmvEntries, DuplicatesAddInTheOrderGiven) {
  const Triplets triplets{
      2, 1, {1, 0, 1, 0, 1, 0}, Longs(6, 0), {0x1p30, 1, -0x1p30, 0x1p30, 1, -0x1p30}};
  EXPECT_EQ(multiply(triplets.on(device, Type::f32), {1}), (Numbers{0, 1}));
}

TEST_P(SpmvEntries, NamesTheFirstBadCoordinate) {
  const auto making = [&](const Ints& rows, const Longs& columns) {
    return [=, this] { return Triplets{2, 3, rows, columns, {1, 1}}.on(device, Type::f32); };
  };
  EXPECT_THAT(making({0, 2}, {0, 0}), throws("row indices: entry 1 is 2, but the matrix has 2"));
  EXPECT_THAT(making({-1, 2}, {0, 0}), throws("row indices: entry 0 is -1,"));
  EXPECT_THAT(making({0, 2}, {1LL << 32, 0}), throws("column indices: entry 0 is 4294967296,"));
  EXPECT_THAT(making({0}, {0, 0}), throws("row indices: has 1 elements, but 2"));
  EXPECT_EQ(device.counters().bytes_live, 0);
}

TEST_P(SpmvEntries, TheDiagonalHasZerosWhereThereIsNoEntry) {
  for (const Triplets& triplets : shapes()) {
    Numbers expected(std::min(triplets.rows, triplets.columns));
    for (std::size_t i = 0; i < triplets.values.size(); ++i) {
      const std::int32_t row = triplets.row_indices[i];
      if (row == triplets.column_indices[i]) expected[row] += triplets.values[i];
    }
    for (const Type type : kMatrixTypes) {
      const Guarded output(device, type, expected.size(), 1);
      triplets.on(device, type).diagonal(output);
      EXPECT_EQ(to_numbers(device, output), expected);
    }
  }
}

TEST_P(SpmvEntries, NewValuesComeAsTheFirstDid) {
  for (Triplets triplets : shapes()) {
    const SparseMatrix matrix = triplets.on(device, Type::f64);
    const SparseMatrix transpose = matrix.transpose();
    triplets.values = fractions(triplets.values.size(), 1);
    matrix.set_values(MovingArray(triplets.values));
    EXPECT_TRUE(holds(matrix, triplets.canonical()));
    transpose.set_values(device.copy_of(triplets.canonical(true).values));
    EXPECT_TRUE(holds(transpose, triplets.canonical(true)));
  }
}

TEST_P(SpmvEntries, RefusesArraysOfTheWrongTypeOrLength) {
  const SparseMatrix matrix = Triplets{2, 3, {0, 0, 1}, {1, 1, 0}, {1, 2, 4}}.on(device, Type::f32);
  Array floats = device.zeros(Type::f32, 3);
  Array ints = device.zeros(Type::i32, 2);
  EXPECT_THAT([&] { matrix.diagonal(floats); }, throws("output: has 3 elements, but 2"));
  EXPECT_THAT([&] { matrix.row_offsets(floats); }, throws("output: must be 4- or 8-byte"));
  EXPECT_THAT([&] { matrix.row_offsets(ints); }, throws("output: has 2 elements, but 3"));
  EXPECT_THAT([&] { matrix.column_indices(floats); }, throws("output: must be 4- or 8-byte"));
  EXPECT_THAT([&] { matrix.values(ints); }, throws("output: holds"));
  EXPECT_THAT([&] { matrix.set_values(HostView(Numbers(3))); }, throws("values: holds"));
  EXPECT_THAT([&] { matrix.set_values(floats.span().slice(0, 2)); }, throws("values: has 2"));
  EXPECT_EQ(multiply(matrix, {1, 10, 100}), (Numbers{30, 4}));
}

TEST_P(SpmvEntries, ARecordedMultiplySeesNewValues) {
  const SparseMatrix matrix = with_diagonals(3, {0}).on(device, Type::f64);
  const Array x = device.copy_of(Numbers{1, 10, 100});
  Array y = device.zeros(Type::f64, 3);
  const Recording recording(device, [&] { matrix.multiply(x, y); });
  for (const Numbers& values : {Numbers{2, 2, 2}, Numbers{1, 2, 3}, Numbers{4, 4, 4}}) {
    recording.replay();
    matrix.set_values(HostView(values));
    recording.replay();
    EXPECT_EQ(to_numbers(device, y), (Numbers{values[0], 10 * values[1], 100 * values[2]}));
  }
  EXPECT_THAT([&] { Recording(device, [&] { matrix.set_values(x); }); },
              throws<NotRecordable>("cannot be recorded"));
}

TEST_P(SpmvEntries, AForkSeesTheOldValuesOrTheNewButNoMixture) {
  constexpr std::size_t kRows = 20'000;
  const SparseMatrix matrix = with_diagonals(kRows, {0}).on(device, Type::f64);
  const auto values_from = [](double first) {
    Numbers values(kRows);
    for (std::size_t i = 0; i < kRows; ++i) values[i] = first + static_cast<double>(i);
    return values;
  };
  matrix.set_values(HostView(values_from(0)));
  std::atomic<bool> done = false;
  const std::jthread reader([&] {
    const Device fork = device.fork();
    const Array x = fork.copy_of(Numbers(kRows, 1));
    Array y = fork.zeros(Type::f64, kRows);
    for (int round = 0; round < 40; ++round) {
      matrix.multiply(x, y);
      const Numbers seen = to_numbers(fork, y);
      EXPECT_TRUE(same_bits(seen, values_from(seen.front())));
    }
    done = true;
  });
  for (int first = 1; !done; ++first) matrix.set_values(HostView(values_from(first)));
}

}  // namespace
}  // namespace upsweep::testing

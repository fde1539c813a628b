// Products beside the oracle, on matrices that reach every part of the layout.
#include <cmath>
#include <limits>
#include <random>

#include "spmv/sample.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using Lengths = std::vector<std::size_t>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Short rows around a row of each kind: several lanes, a whole slice, a bundle, and split.
Lengths every_kind_of_row() {
  Lengths lengths(600, 5);
  lengths[0] = lengths[599] = 0;
  lengths[3] = 70;
  lengths[100] = 250;
  lengths[255] = 3000;
  lengths[256] = 20'000;
  lengths[400] = 9000;
  return lengths;
}

class Spmv : public DeviceTest {
 protected:
  /// With every type, and with values that are stored in each way.
  void expect_right(Sample sample) {
    const Numbers x = whole_numbers(sample.columns, 13);
    for (const std::size_t distinct : {1, 256, 257}) {
      sample.values = whole_numbers(sample.values.size(), distinct);
      for (const Type type : kMatrixTypes) {
        ASSERT_TRUE(multiplies_right(device, type, sample, x)) << distinct << " distinct values";
      }
    }
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(Spmv);

TEST_P(Spmv, MultipliesAWorkedExample) {
  const Sample sample{3, {0, 2, 2, 5}, {2, 0, 1, 0, 2}, {2, 1, 4, 3, 5}};
  const SparseMatrix matrix = sample.on(device, Type::f64);
  const std::uint64_t launches = device.counters().launches;
  EXPECT_EQ(multiply(matrix, {1, 10, 100}), (Numbers{201, 0, 543}));
  EXPECT_EQ(multiply(matrix, {1, 10, 100}, {4, 8, 12}, 0.5, 0.25), (Numbers{101.5, 2, 274.5}));
  EXPECT_EQ(device.counters().launches - launches, device.is_gpu() ? 2 : 0);
}

TEST_P(Spmv, GivesZerosForEmptyRows) {
  expect_right(with_row_lengths({}, 0, 0));
  expect_right(with_row_lengths({}, 5, 5));
  expect_right(with_row_lengths(Lengths(5, 0), 0, 0));
  Lengths lengths(1000, 0);
  expect_right(with_row_lengths(lengths, 1000, 1000));
  lengths[1] = lengths[500] = lengths[998] = 300;
  expect_right(with_row_lengths(lengths, 1000, 1000));
}

TEST_P(Spmv, RowCountsAroundSlicesAndWindows) {
  for (const std::size_t rows : {1, 2, 31, 32, 33, 255, 256, 257, 513}) {
    expect_right(with_row_lengths(Lengths(rows, 3), 700, 50));
  }
}

TEST_P(Spmv, RowLengthsAroundEveryBoundary) {
  Lengths lengths;
  for (std::size_t edge = 2; edge <= 16384; edge *= 2) {
    for (const std::size_t length : {edge - 1, edge, edge + 1}) {
      lengths.insert(lengths.end(), edge <= 64 ? 32 : 1, length);
    }
  }
  expect_right(with_row_lengths(lengths, 20'000, 100));
}

/// Rows that alternate between two columns, `spread` apart.
Sample with_spread(std::size_t spread) {
  Sample sample;
  sample.columns = spread + 10;
  for (std::size_t row = 0; row < 300; ++row) {
    for (std::size_t i = 0; i < 9; ++i) sample.add(row % 2 == 0 ? i : i + spread);
    sample.end_row();
  }
  return sample;
}

TEST_P(Spmv, ColumnsAtTheLimitOfEachOffsetWidth) {
  for (const std::size_t spread : {255, 256, 65'535, 65'536}) expect_right(with_spread(spread));
}

TEST_P(Spmv, StencilsWithAndWithoutHoles) {
  for (const unsigned drop_one_in : {0, 20}) {
    expect_right(with_diagonals(1001, {-100, -10, -1, 0, 1, 10, 100}, drop_one_in));
  }
}

TEST_P(Spmv, RandomShapesStayWithinTheErrorBound) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    std::mt19937_64 random(seed);
    Lengths lengths(1 + (random() % 700));
    const std::size_t scale = 1 + (random() % 12'000);
    for (std::size_t& length : lengths) length = scale / (1 + (random() % 1000));
    Sample sample = with_row_lengths(lengths, 90'000, seed % 3 == 0 ? 90'000 : 30 * seed, seed);
    sample.values = fractions(sample.values.size(), seed);
    ASSERT_TRUE(multiplies_right(device, kMatrixTypes[seed % 2], sample, fractions(90'000, ~seed)))
        << "seed " << seed;
  }
}

/// So many rows that each of a GPU's warps takes several tiles.
Sample mostly_short_rows(std::size_t rows) {
  Lengths lengths = every_kind_of_row();
  lengths.resize(rows);
  for (std::size_t row = 600; row < rows; row += 2) lengths[row] = 1;
  Sample sample = with_row_lengths(lengths, 20'000, 100);
  sample.values = whole_numbers(sample.values.size(), 100);
  return sample;
}

TEST_P(Spmv, LargeNumberOfShortRows) {
  EXPECT_TRUE(
      multiplies_right(device, Type::f32, mostly_short_rows(9'000'000), whole_numbers(20'000, 13)));
}

TEST_P(Spmv, RowOfMorePanelsThanAWarpHasLanes) {
  Sample sample = with_row_lengths({2, 300'000, 1}, 300'000, 10);
  sample.values = whole_numbers(sample.values.size(), 7);
  EXPECT_TRUE(multiplies_right(device, Type::f64, sample, whole_numbers(sample.columns, 13)));
}

TEST_P(Spmv, DoesNotReadYWhenBetaIsZero) {
  const Sample sample = with_row_lengths(every_kind_of_row(), 20'000, 100);
  const Numbers x = whole_numbers(sample.columns, 13);
  for (const Type type : {Type::f32, Type::f64}) {
    const SparseMatrix matrix = sample.on(device, type);
    EXPECT_EQ(multiply(matrix, x, Numbers(sample.rows(), std::nan(""))), multiply(matrix, x));
  }
}

TEST_P(Spmv, AnInfinityReachesOnlyTheRowsThatUseIt) {
  for (Sample sample : {with_row_lengths(every_kind_of_row(), 20'000, 40),
                        with_diagonals(500, {-9, -1, 0, 1, 9}, 10)}) {
    for (const std::size_t distinct : {1, 200, 1000}) {
      for (std::size_t i = 0; i < sample.values.size(); ++i) sample.values[i] = 1 + (i % distinct);
      EXPECT_TRUE(confines_infinities(device, sample));
    }
  }
}

TEST_P(Spmv, InfiniteValuesDoNotMeetPadding) {
  for (const double other : {kInfinity, 2.0}) {
    const Sample sample{2, {0, 2, 2, 3}, {0, 1, 1}, {kInfinity, kInfinity, other}};
    EXPECT_EQ(multiply(sample.on(device, Type::f32), {1, 1}), (Numbers{kInfinity, 0, other}));
  }
}

TEST_P(Spmv, IntegersWrap) {
  constexpr double kMax = 2147483647;
  const Sample sample{2, {0, 2, 4}, {0, 1, 1, 1}, {kMax, 1, kMax, kMax}};
  const SparseMatrix matrix = sample.on(device, Type::i32);
  EXPECT_EQ(multiply(matrix, {1, 1}), (Numbers{-2147483648.0, -2}));
  EXPECT_EQ(multiply(matrix, {2, 3}, {kMax, 1}, 4294967295.0, 2), (Numbers{-3, 8}));
}

TEST_P(Spmv, GivesTheSameBitsForEveryRunPlanAndThreadCount) {
  Lengths lengths = every_kind_of_row();
  lengths.resize(6000, 40);
  Sample sample = with_row_lengths(lengths, 20'000, 1000);
  sample.values = fractions(sample.values.size(), 1);
  const Numbers x = fractions(sample.columns, 2);
  const SparseMatrix matrix = sample.on(device, Type::f32);
  const Numbers first = multiply(matrix, x);
  const int threads = max_threads();
  for (const int cap : {1, 2, 3, threads}) {
    set_max_threads(cap);
    EXPECT_TRUE(same_bits(multiply(matrix, x), first));
    EXPECT_TRUE(same_bits(multiply(sample.on(device, Type::f32), x), first));
  }
}

}  // namespace
}  // namespace upsweep::testing

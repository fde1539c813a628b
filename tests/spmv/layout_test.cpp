// Every layout beside the oracle, on matrices that force it.
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "spmv/sample.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using Lengths = std::vector<std::size_t>;
using Random = std::mt19937_64;

/// More than any GPU counts as small.
constexpr std::size_t kManyEntries = 1'700'000;

/// Has rows until there are `entries`. `fill` is given a row's number, and lists its columns.
Sample grown(std::size_t entries, const std::function<void(std::size_t, Random&, Lengths&)>& fill) {
  Random random(entries);
  Sample sample;
  for (Lengths columns; sample.indices.size() < entries; columns.clear()) {
    fill(sample.rows(), random, columns);
    std::ranges::sort(columns);
    columns.erase(std::ranges::unique(columns).begin(), columns.end());
    for (const std::size_t column : columns) sample.add(column);
    if (!columns.empty()) sample.columns = std::max(sample.columns, columns.back() + 1);
    sample.end_row();
  }
  return sample;
}

/// Rows of up to `most` runs of adjacent columns, which lie within `reach`.
Sample runs(std::size_t entries, std::size_t most, std::size_t run, std::size_t reach) {
  return grown(entries, [=](std::size_t row, Random& random, Lengths& columns) {
    for (std::size_t count = random() % (most + 1); count > 0; --count) {
      const std::size_t first = (row / 16) + (random() % reach);
      for (std::size_t i = 0; i < run; ++i) columns.push_back(first + i);
    }
  });
}

class SpmvLayout : public DeviceTest {
 protected:
  /// The product is right, the entries come back, and a GPU's layout matches `expected`.
  void expect_layout(const Sample& sample, const SparseMatrix& matrix,
                     const ::testing::Matcher<std::string>& expected) {
    SCOPED_TRACE(matrix.layout());
    EXPECT_THAT(matrix.layout(), device.is_gpu() ? expected : HasSubstr("slices"));
    EXPECT_TRUE(multiplies_right(matrix, sample, whole_numbers(sample.columns, 13)));
    EXPECT_TRUE(holds(matrix, sample));
  }

  /// With values that are stored in each way, one after the other. The CPU has fewer ways.
  void expect_with_all_values(Sample sample, const std::string& pattern) {
    const std::size_t length = sample.values.size();
    Numbers doubles = whole_numbers(length, 257);
    doubles.back() = 0x1p25 + 1;
    for (const Type type : kMatrixTypes) {
      if (!device.is_gpu() && type != Type::f64 && length >= kManyEntries) continue;
      sample.values.assign(length, 2);
      const SparseMatrix matrix = sample.on(device, type);
      expect_layout(sample, matrix, AllOf(HasSubstr(pattern), HasSubstr(", one value")));
      const auto change = [&](const Numbers& values, const std::string& coding) {
        sample.values = values;
        matrix.set_values(to_array(device, type, values));
        expect_layout(sample, matrix, EndsWith(coding));
      };
      const std::string many = type == Type::f64 ? "values as floats" : "plain values";
      const bool has_dictionary = !device.is_gpu() || pattern != "rows";
      change(whole_numbers(length, 256), has_dictionary ? "256 distinct values" : many);
      change(whole_numbers(length, 257), many);
      if (type == Type::f64) change(doubles, "plain values");
    }
  }

  /// Returns the bytes for each entry.
  double expect_pattern(const Sample& sample, const std::string& pattern) {
    const SparseMatrix matrix = sample.on(device, Type::f32);
    expect_layout(sample, matrix, HasSubstr(pattern));
    return matrix.bytes_per_entry();
  }
};
UPSWEEP_RUN_ON_EVERY_BACKEND(SpmvLayout);

TEST_P(SpmvLayout, SmallMatrices) {
  expect_with_all_values(runs(20'000, 9, 2, 3000), "rows");
  expect_with_all_values(runs(300'000, 40, 9, 3000), "rows");
  for (const std::size_t reach : {100, 200'000, 20'000'000}) {
    expect_pattern(runs(3000, 40, 1, reach), "rows");
  }
}

TEST_P(SpmvLayout, StencilsStoreNoColumns) {
  const Sample stencil = with_diagonals(kManyEntries / 6, {-4900, -70, -1, 0, 1, 70, 4900}, 50);
  expect_with_all_values(stencil, "7 diagonals");
  EXPECT_LT(expect_pattern(stencil, "7 diagonals"), device.is_gpu() ? 0.2 : 0.5);
}

TEST_P(SpmvLayout, LargeStencilWithADictionary) {
  Sample sample = with_diagonals(2'000'003, {-1000, 0, 1}, 50);
  sample.values = whole_numbers(sample.values.size(), 200);
  for (const Type type : {Type::f32, Type::f64}) {
    expect_layout(sample, sample.on(device, type), "3 diagonals, 200 distinct values");
  }
}

TEST_P(SpmvLayout, EveryCountOfDiagonalsUpToTheLimit) {
  for (const int count : {1, 4, 5, 32, 33}) {
    std::vector<int> diagonals;
    diagonals.reserve(count);
    for (int i = 0; i < count; ++i) diagonals.push_back((i * i) - 200);
    Sample band = with_diagonals((kManyEntries / count) + 301, diagonals);
    band.columns += count;
    expect_pattern(band, count <= 32 ? std::to_string(count) + " diagonal" : "tiles");
  }
}

TEST_P(SpmvLayout, DiagonalsWrapAround) {
  constexpr std::size_t kPeriod = 400'001;
  for (const std::size_t rows : {kPeriod, kPeriod - 1000}) {
    const Sample ring = grown(5 * rows, [](std::size_t row, Random& /*random*/, Lengths& columns) {
      for (const std::size_t shift : {0UL, 1UL, 700UL, kPeriod - 700, kPeriod - 1}) {
        columns.push_back((row + shift) % kPeriod);
      }
    });
    expect_with_all_values(ring, "5 diagonals");
  }
}

TEST_P(SpmvLayout, ConstantCoefficientsStoreNoValues) {
  Sample sample = with_diagonals(kManyEntries / 3, {-1, 0, 1});
  for (std::size_t i = 0; i < sample.values.size(); ++i) sample.values[i] = i % 3 == 0 ? 2 : -1;
  const SparseMatrix matrix = sample.on(device, Type::f64);
  expect_layout(sample, matrix, "3 diagonals, one value for each");
  sample.values[1'000'000] = 2;
  matrix.set_values(HostView(sample.values));
  expect_layout(sample, matrix, "3 diagonals, 2 distinct values");
}

TEST_P(SpmvLayout, DenseBlocksStoreOnlyTheirFirstColumns) {
  expect_with_all_values(runs(kManyEntries, 8, 17, 3000), "100% with windows");
  for (const std::size_t reach : {3000, 900'000}) {
    Sample sample = runs(kManyEntries, 12, 17, reach);
    sample.values = whole_numbers(sample.values.size(), 300);
    EXPECT_LT(expect_pattern(sample, "100% with runs"), device.is_gpu() ? 5 : 11);
  }
}

TEST_P(SpmvLayout, OffsetsOfEveryWidth) {
  // The reach doubles from one stretch of rows to the next.
  const Sample sample = grown(kManyEntries, [](std::size_t row, Random& random, Lengths& columns) {
    const std::size_t reach = std::size_t{64} << (row / 500 % 20);
    for (std::size_t count = 1 + (random() % 9); count > 0; --count) {
      columns.push_back(random() % reach);
    }
  });
  EXPECT_LT(expect_pattern(sample, "tiles"), device.is_gpu() ? 2.7 : 5);
}

TEST_P(SpmvLayout, WindowsWithGapsAndPanelsWithout) {
  // Three bands far apart, whose width grows, and now and then a column out of a window's reach.
  const Sample sample = grown(kManyEntries, [](std::size_t row, Random& random, Lengths& columns) {
    const std::size_t reach = std::size_t{8} << (row / 4000 % 8);
    for (std::size_t i = 0; i < 6; ++i)
      columns.push_back((i % 3 * 200'000) + (row / 8) + (random() % reach));
    if (row % 100'000 == 0) columns.push_back(3'000'002);
  });
  expect_with_all_values(sample, "% with windows");
}

TEST_P(SpmvLayout, PowerLawGraphsHaveHotColumns) {
  const Sample graph =
      grown(kManyEntries, [](std::size_t /*row*/, Random& random, Lengths& columns) {
        for (std::size_t count = 20'000 / (1 + (random() % 30'000)); count > 0; --count) {
          const std::size_t rank = random() % (std::size_t{1} << (1 + (random() % 19)));
          columns.push_back(rank * 7919 % 500'009);
        }
      });
  expect_with_all_values(graph, "hot columns");
}

TEST_P(SpmvLayout, RowsThatCrossTilesAndPanels) {
  for (const std::size_t entries : {std::size_t{150'000}, kManyEntries}) {
    for (const std::size_t longest : {128, 129, 513, 4097, 8192, 8193, 100'000}) {
      const Sample sample = grown(entries, [=](std::size_t row, Random& random, Lengths& columns) {
        const std::array lengths{longest, longest, random() % longest, random() % 3, 128UL};
        columns.resize(lengths[row < 2 ? row : random() % lengths.size()]);
        for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = (2 * i) + (row % 5);
      });
      expect_pattern(sample, entries < kManyEntries && longest <= 8192 ? "rows" : "tiles");
    }
  }
}

TEST_P(SpmvLayout, SharedRowsHaveTheSameBitsEveryTimeAndOnAFork) {
  Sample sample = grown(kManyEntries, [](std::size_t row, Random& random, Lengths& columns) {
    columns.resize(1 + (random() % 600));
    for (std::size_t& column : columns) column = row + (random() % 3000);
  });
  sample.values = fractions(sample.values.size(), 1);
  const Numbers x = fractions(sample.columns, 2);
  const SparseMatrix matrix = sample.on(device, Type::f64);
  const Numbers first = multiply(matrix, x);
  multiply(matrix, Numbers(x.size(), std::bit_cast<double>(~std::uint64_t{0})));
  EXPECT_TRUE(same_bits(multiply(matrix, x), first));

  const Device fork = device.fork();
  Array y = fork.allocate(Type::f64, matrix.rows());
  matrix.multiply(fork.copy_of(x), y);
  EXPECT_TRUE(same_bits(to_numbers(fork, y), first));
}

TEST_P(SpmvLayout, EmptyRowsFromRareToMost) {
  // Their share grows until a tile's rows are too far apart for a mask. Some come first and last.
  Sample sample = grown(kManyEntries, [](std::size_t row, Random& random, Lengths& columns) {
    if (row < 40 || random() % 1'150'000 < row) return;
    for (std::size_t count = 1 + (random() % 5); count > 0; --count) {
      columns.push_back((row / 4) + (random() % 300));
    }
  });
  for (const std::size_t last : {3, 5000}) {
    sample.offsets.resize(sample.offsets.size() + last, sample.offsets.back());
    expect_pattern(sample, "% with windows");
  }
}

TEST_P(SpmvLayout, WindowsOfEverySize) {
  for (const std::size_t reach : {2000, 5000, 9000, 16'000}) {
    Sample sample = runs(kManyEntries, 20, 1, reach);
    for (const std::size_t distinct : {1, 200}) {
      sample.values = whole_numbers(sample.values.size(), distinct);
      expect_pattern(sample, "tiles");
    }
  }
}

TEST_P(SpmvLayout, NearlyAllRowsEmpty) {
  Sample sample = grown(2000, [](std::size_t row, Random& random, Lengths& columns) {
    if (row > 100'000 && random() % 100 == 0) columns = {row % 50, row % 77};
  });
  expect_pattern(sample, "rows");
  sample.offsets.resize(2'200'000, sample.offsets.back());
  expect_pattern(sample, "tiles");
  expect_pattern({7, std::vector<std::int64_t>(2'200'000), {}, {}}, "tiles");
}

TEST_P(SpmvLayout, AnInfinityMeetsNoHoleOfADiagonal) {
  Sample sample = with_diagonals(kManyEntries / 4, {-9, -1, 0, 1, 9}, 10);
  for (const std::size_t distinct : {1, 200, 1000}) {
    for (std::size_t i = 0; i < sample.values.size(); ++i) sample.values[i] = 1 + (i % distinct);
    EXPECT_TRUE(confines_infinities(device, sample));
  }
}

TEST_P(SpmvLayout, ValuesKeepTheirBits) {
  const double all_ones = std::bit_cast<double>(~std::uint64_t{0});
  for (const Numbers& values : {Numbers{0.0, -0.0}, Numbers{all_ones, all_ones},
                                Numbers{std::nan("1"), std::nan("2")}, Numbers{5e-324, 1}}) {
    const Sample sample{2, {0, 2}, {0, 1}, values};
    EXPECT_TRUE(holds(sample.on(device, Type::f64), sample));
  }
}

TEST(SpmvOnTheCpu, EveryVectorTargetGivesTheSameBits) {
  Lengths lengths{9000, 2000};
  for (std::size_t length = 0; length < 400; ++length) lengths.push_back(length % 150);
  for (Sample sample :
       {with_row_lengths(lengths, 9000, 100), with_row_lengths(lengths, 1 << 18, 1 << 18),
        with_diagonals(500, {-9, -1, 0, 1, 9}, 10)}) {
    sample.values = fractions(sample.values.size(), 1);
    const Numbers x = fractions(sample.columns, 2);
    for (const Type type : {Type::f32, Type::f64}) {
      const SparseMatrix matrix = sample.on(Device::cpu(), type);
      const Numbers best = multiply(matrix, x);
      for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_TRUE(same_bits(multiply(matrix, x), best)) << hwy::TargetName(target);
        hwy::SetSupportedTargetsForTest(0);
      }
    }
  }
}

}  // namespace
}  // namespace upsweep::testing

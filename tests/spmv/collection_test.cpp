// Public matrices in $UPSWEEP_DATA, beside the products that its expected.tsv gives.
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "spmv/market/reader.hpp"
#include "spmv/sample.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

/// A line of expected.tsv, after the file's name.
struct Expected {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t entries = 0;
  double sum = 0;
  double sum_of_magnitudes = 0;
  double first = 0;
  double last = 0;
};

/// |A| x, by which the errors of a product scale.
Numbers magnitudes(const std::filesystem::path& path, const Numbers& x) {
  const detail::market::Coordinates file = detail::market::read(path, Type::f64);
  Numbers result(file.rows);
  for (std::size_t i = 0; i < file.length; ++i) {
    result[file.row_indices.span().as<std::uint32_t>()[i]] +=
        std::abs(file.values.span().as<double>()[i]) *
        x[file.column_indices.span().as<std::uint32_t>()[i]];
  }
  return result;
}

void expect_product(const Device& device, const std::filesystem::path& path,
                    const Expected& expected) {
  Numbers x(expected.columns);
  for (std::size_t j = 0; j < x.size(); ++j) x[j] = 1 + (static_cast<double>(j % 7) / 8);
  for (const auto& [type, tolerance] : {std::pair(Type::f64, 1e-13), std::pair(Type::f32, 4e-6)}) {
    const SparseMatrix matrix = SparseMatrix::read_matrix_market(device, path, type);
    ASSERT_EQ(std::tuple(matrix.rows(), matrix.columns(), matrix.entries()),
              std::tuple(expected.rows, expected.columns, expected.entries));
    const Numbers y = multiply(matrix, x);
    const Numbers scale = magnitudes(path, x);
    long double sum = 0;
    long double sum_of_magnitudes = 0;
    double total_scale = 0;
    for (std::size_t row = 0; row < y.size(); ++row) {
      sum += y[row];
      sum_of_magnitudes += std::abs(y[row]);
      total_scale += scale[row];
    }
    EXPECT_NEAR(sum, expected.sum, tolerance * total_scale);
    EXPECT_NEAR(sum_of_magnitudes, expected.sum_of_magnitudes, tolerance * total_scale);
    EXPECT_NEAR(y.front(), expected.first, tolerance * scale.front());
    EXPECT_NEAR(y.back(), expected.last, tolerance * scale.back());
  }
}

class SpmvCollection : public DeviceTest {};
UPSWEEP_RUN_ON_EVERY_BACKEND(SpmvCollection);

TEST_P(SpmvCollection, EveryFileGivesItsExpectedProductOrError) {
  const char* folder = std::getenv("UPSWEEP_DATA");
  if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "UPSWEEP_DATA is not set";
  std::ifstream table(std::filesystem::path(folder) / "expected.tsv");
  std::string line;
  ASSERT_TRUE(std::getline(table, line)) << "no expected.tsv in " << folder;
  while (std::getline(table, line)) {
    std::istringstream fields(line);
    std::string name;
    fields >> name;
    SCOPED_TRACE(name);
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    if (Expected e; fields >> e.rows >> e.columns >> e.entries >> e.sum >> e.sum_of_magnitudes >>
                    e.first >> e.last) {
      expect_product(device, path, e);
    } else {
      const std::string cause = line.ends_with("\tcomplex") ? ", line 1: complex" : ", line ";
      EXPECT_THAT([&] { SparseMatrix::read_matrix_market(device, path, Type::f64); },
                  throws<FileError>(path.string() + cause));
    }
  }
}

}  // namespace
}  // namespace upsweep::testing

// Damaged Matrix Market files, which prove the most under AddressSanitizer.
#include <gmock/gmock.h>

#include <array>
#include <random>
#include <string>
#include <vector>

#include "spmv/temporary_file.hpp"
#include "upsweep/sparse_matrix.hpp"

namespace upsweep::testing {
namespace {

using namespace std::string_literals;

std::string mutated(std::string bytes, std::uint32_t seed) {
  const std::string alphabet = "0123456789 \t\r\n%+-.eD\0\xff"s;
  std::mt19937 random(seed);
  for (std::size_t edits = 1 + (random() % 3); edits > 0; --edits) {
    // Mostly past the banner, where an edit does not end the reading at once.
    const std::size_t at = bytes.size() - (random() % (seed % 5 == 0 ? bytes.size() : 24));
    const std::size_t removed = random() % 3;
    const std::size_t inserted = random() % 2;
    bytes.replace(at, removed, inserted, alphabet[random() % alphabet.size()]);
  }
  return bytes;
}

TEST(MatrixMarketMutation, MutatedFilesAreReadOrRefused) {
  const std::string banner = "%%MatrixMarket matrix ";
  const std::string real =
      banner + "coordinate real general\n% note\n3 4 4\n1 1 1.5\n3 4 -2e3\n2 2 +7D-1\n1 1 4\n";
  const std::vector<std::string> originals{
      real, gzipped(real), banner + "coordinate pattern symmetric\n4 4 3\r\n1 1\r\n4 2\r\n3 1\r\n",
      banner + "array integer skew-symmetric\n3 3\n1\n2\n3\n"};
  // Longer than the reader's blocks, and therefore slow.
  const std::string long_file = gzipped(real + std::string(600'000, '%'));
  const std::array types{Type::f32, Type::f64, Type::i32};

  const Device device = Device::cpu();
  const TemporaryFile file;
  int accepted = 0;
  int refused = 0;
  for (std::uint32_t seed = 0; seed < 4000; ++seed) {
    file.write(mutated(seed % 99 == 0 ? long_file : originals[seed % originals.size()], seed));
    try {
      const Type type = types[seed % types.size()];
      const SparseMatrix matrix = SparseMatrix::read_matrix_market(device, file.path(), type);
      Array y = device.allocate(type, matrix.rows());
      matrix.multiply(device.zeros(type, matrix.columns()), y);
      ++accepted;
    } catch (const FileError& error) {
      EXPECT_THAT(error.what(), ::testing::StartsWith(file.path()));
      ++refused;
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_GT(refused, 100);
  EXPECT_EQ(device.counters().bytes_live, 0);
}

}  // namespace
}  // namespace upsweep::testing

// Matrix Market files as people have them, and as they should not be.
#include <string>

#include "spmv/sample.hpp"
#include "spmv/temporary_file.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using namespace std::string_literals;

/// A banner with the given keywords, and then the body.
std::string file(const std::string& keywords, const std::string& body) {
  return "%%MatrixMarket matrix " + keywords + "\n" + body;
}

std::string real(const std::string& body) { return file("coordinate real general", body); }

/// Many lines, which cross the reader's buffers: a column of ones.
std::string ones(int rows) {
  std::string body = std::to_string(rows) + " 1 " + std::to_string(rows) + "\n";
  for (int row = 1; row <= rows; ++row) body += std::to_string(row) + " 1 1.0\r\n";
  return real(body);
}

class MatrixMarket : public ::testing::Test {
 protected:
  SparseMatrix read(const std::string& bytes, Type type = Type::f64) {
    scratch.write(bytes);
    return SparseMatrix::read_matrix_market(device, scratch.path(), type);
  }

  /// Times 1, 10, 100 and so on, which shows small entries as digits.
  Numbers product(const std::string& bytes, Type type = Type::f64) {
    const SparseMatrix matrix = read(bytes, type);
    Numbers x(matrix.columns(), 1);
    for (std::size_t i = 1; i < x.size(); ++i) x[i] = 10 * x[i - 1];
    return multiply(matrix, x);
  }

  void expect_refused(const std::string& bytes, const std::string& cause, Type type = Type::f64) {
    EXPECT_THAT([&] { read(bytes, type); }, throws<FileError>(scratch.path().string() + cause));
  }

  Device device = Device::cpu();
  TemporaryFile scratch;
};

TEST_F(MatrixMarket, ReadsOneMatrixHoweverItIsSpelled) {
  const std::string clean = real("2 3 3\n1 1 1\n1 3 2\n2 2 3\n");
  for (const std::string& bytes : {
           clean,
           gzipped(clean),
           gzipped(clean.substr(0, 55)) + gzipped(clean.substr(55)),
           "\xef\xbb\xbf" + clean,
           gzipped("\xef\xbb\xbf" + clean),
           "\n \n" + clean + "\n\n% the end",
           clean.substr(1, clean.size() - 2),
           "%%matrixMARKET  MATRIX\tCoordinate Double GENERAL \r\n%\r\n\r\n2 3 3\r\n1 1 1\r\n"
           "1 3 2\r\n2 2 3\r\n"s,
           real(" % caf\xe9\n\t2\t3  3 % sizes\n\n+1 01 +1.\n% note\n 1\t3 .2E+1 \n2 2 30e-1 %x\n"),
           real("2 3 3\n1 1 0.1D+01\n1 3 20d-1\n2 2 0.3+001\n"),
           real("2 3 3\n1 1 1\n2 2 3\n1 3 2\n"),
           real("2 3 5\n2 2 1\n1 3 5\n1 1 1\n2 2 2\n1 3 -3\n"),
           file("coordinate integer general", "2 3 3\n1 1 1\n1 3 2\n2 2 3\n"),
           file("array real general", "2 3\n1\n0\n0\n3\n2\n0\n"),
       }) {
    SCOPED_TRACE(bytes);
    EXPECT_EQ(read(bytes).entries(), 3);
    for (const Type type : kMatrixTypes) EXPECT_EQ(product(bytes, type), (Numbers{201, 30}));
  }
}

TEST_F(MatrixMarket, FillsInTheOtherTriangle) {
  const Numbers symmetric{21, 302, 30};
  EXPECT_EQ(product(file("coordinate real symmetric", "3 3 3\n1 1 1\n2 1 2\n3 2 3\n")), symmetric);
  EXPECT_EQ(product(file("coordinate real hermitian", "3 3 3\n1 1 1\n1 2 2\n2 3 3\n")), symmetric);
  EXPECT_EQ(product(file("array real symmetric", "3 3\n1\n2\n0\n0\n3\n0\n")), symmetric);
  EXPECT_EQ(product(file("coordinate pattern symmetric", "2 2 2\n1 1\n2 1\n")), (Numbers{11, 1}));
  const Numbers skew{-20, -298, 30};
  for (const Type type : kMatrixTypes) {
    EXPECT_EQ(product(file("coordinate real skew-symmetric", "3 3 2\n2 1 2\n3 2 3\n"), type), skew);
    EXPECT_EQ(product(file("array integer skew-symmetric", "3 3\n2\n0\n3\n"), type), skew);
  }
}

TEST_F(MatrixMarket, RoundsOnceToTheTypeAskedFor) {
  // Just above the midpoint of two floats; as a double it is the midpoint, which rounds down.
  EXPECT_EQ(product(real("1 1 1\n1 1 1.00000005960464477540"), Type::f32), Numbers{1 + 0x1p-23});
  EXPECT_EQ(product(real("1 1 1\n1 1 1e-60"), Type::f32), Numbers{0});
  EXPECT_EQ(product(real("1 1 1\n1 1 -Inf")), Numbers{-HUGE_VAL});
  EXPECT_EQ(product(real("1 1 1\n1 1 4294967295"), Type::u32), Numbers{-1});
  expect_refused(real("1 1 1\n1 1 1e60"), ", line 3: value '1e60' does not fit in", Type::f32);
  expect_refused(real("1 1 1\n1 1 1e999"), ", line 3: value '1e999' does not fit in");
  expect_refused(real("1 1 1\n1 1 2147483648"), ", line 3: value '2147483648' does not", Type::i32);
  expect_refused(real("1 1 1\n1 1 -1"), ", line 3: value '-1' does not fit in", Type::u32);
  expect_refused(real("1 1 1\n1 1 0.5"), ", line 3: value '0.5' is not a whole number", Type::i32);
  expect_refused(real("1 1 1\n1 1 nan"), ", line 3: value 'nan' is not a whole number", Type::i32);
  EXPECT_THAT([&] { read(real("0 0 0"), Type::i64); }, throws("type: a matrix holds"));
}

TEST_F(MatrixMarket, NamesWhatIsWrongWithAHeader) {
  expect_refused("", ": the file is empty");
  expect_refused("1 1 1\n1 1 1\n", ", line 1: starts with '1', not %%MatrixMarket");
  expect_refused("\xff\xfe%\0%\0"s, R"(, line 1: starts with '\xff\xfe%\x00%\x00', not)");
  expect_refused("%%MatrixMarket vector", ", line 1: unknown object 'vector'");
  expect_refused(file("sparse real general", ""), ", line 1: unknown format 'sparse'");
  expect_refused(file("array quad general", ""), ", line 1: unknown field 'quad'");
  expect_refused(file("coordinate real", ""), ", line 1: the banner has no symmetry");
  expect_refused(file("coordinate complex general", ""), ", line 1: complex matrices are not");
  expect_refused(file("array pattern general", ""), ", line 1: an array cannot be a pattern");
  expect_refused(file("coordinate pattern skew-symmetric", ""), ", line 1: a pattern cannot be");
  expect_refused(file("array real general\r1 1\r1\r", ""), ", line 1: unexpected '1' after the");
  expect_refused(real("% comment\n"), ", line 2: truncated: the size line is missing");
  expect_refused(real("2 2\n"), ", line 2: the entry count is missing");
  expect_refused(real("-2 2 0\n"), ", line 2: row count '-2' is outside 0 to 2147483647");
  expect_refused(real("2 2147483648 0\n"), ", line 2: column count '2147483648' is outside");
  expect_refused(file("array real general", "1 1 1\n1\n"), ", line 2: unexpected '1' after the");
  expect_refused(file("array real symmetric", "2 3\n"), ", line 2: a matrix with symmetry must be");
}

TEST_F(MatrixMarket, NamesWhatIsWrongWithAnEntry) {
  expect_refused(real("2 2 1\n\n0 1 1\n"), ", line 4: row index '0' is outside 1 to 2");
  expect_refused(real("2 2 1\n1 3 1\n"), ", line 3: column index '3' is outside 1 to 2");
  expect_refused(real("2 2 1\n18446744073709551617 1 1\n"), ", line 3: row index '1844674407370");
  expect_refused(real("2 2 1\n1.5 1 1\n"), ", line 3: row index '1.5' is not a whole number");
  expect_refused(real("2 2 1\n1 1\n"), ", line 3: the value is missing");
  for (const std::string value : {"1,5", "1e", "1D+", "1-", "0x10", "+-1", "one"}) {
    expect_refused(real("2 2 1\n1 1 " + value), ", line 3: value '" + value + "' is not a number");
  }
  expect_refused(real("2 2 1\n1 1 1 0\n"), ", line 3: unexpected '0' after the value");
  expect_refused(real("2 2 2\n1 1 1\n"), ", line 3: truncated: 2 entries are declared, but the");
  expect_refused(real("2 2 1\n1 1 1\n2 2 1\n"), ", line 4: more than the 1 entries declared");
  expect_refused(file("coordinate integer general", "1 1 1\n1 1 1.5"), ", line 3: value '1.5' is");
  expect_refused(file("coordinate pattern general", "1 1 1\n1 1 2"), ", line 3: unexpected '2'");
  expect_refused(file("coordinate real skew-symmetric", "1 1 1\n1 1 2"), ", line 3: a skew-");
  expect_refused(file("coordinate real symmetric", "2 2 2\n2 1 5\n1 2 5\n"),
                 ", line 4: entries lie on both sides of the diagonal");
  expect_refused(real(std::string(2 << 20, '%')), ", line 2: the line is longer than");
}

TEST_F(MatrixMarket, RefusesAPromiseThatTheFileOrTheMemoryCannotKeep) {
  const std::string cause = " entries are declared, more than the file can hold";
  expect_refused(real("9 9 1000000\n1 1 1\n"), ", line 2: truncated: 1000000" + cause);
  expect_refused(gzipped(real("9 9 1000000\n1 1 1\n")), ", line 2: truncated: 1000000" + cause);
  expect_refused(file("array real general", "2000000000 2000000000\n"),
                 ", line 2: truncated: 4000000000000000000" + cause);

  scratch.write(real("9 9 400000000000\n"));
  std::filesystem::resize_file(scratch.path(), 1'000'000'000'000);  // a hole: it takes no space
  EXPECT_THAT([&] { SparseMatrix::read_matrix_market(device, scratch.path(), Type::f64); },
              throws<OutOfMemory>(", line 2: 9 rows and 400000000000 entries need"));
}

TEST_F(MatrixMarket, ReadsLinesThatCrossItsBuffers) {
  const std::string text = ones(40'000) + std::string(600'000, '%');
  EXPECT_EQ(product(text), Numbers(40'000, 1));
  EXPECT_EQ(product(gzipped(text)), Numbers(40'000, 1));
  expect_refused(text + "\n1 1 1", ", line 40004: more than");
}

TEST_F(MatrixMarket, NoticesDamagedGzip) {
  for (const int rows : {3, 40'000}) {
    const std::string whole = gzipped(ones(rows));
    for (const std::size_t kept : {whole.size() / 2, whole.size() - 8, whole.size() - 1}) {
      EXPECT_THAT([&] { read(whole.substr(0, kept)); },
                  throws<FileError>("gzip data is truncated"));
    }
    for (const std::size_t at : {whole.size() / 2, whole.size() - 6}) {
      std::string damaged = whole;
      damaged[at] ^= 1;
      EXPECT_THAT([&] { read(damaged); }, throws<FileError>("the gzip data is"));
    }
  }
}

TEST_F(MatrixMarket, NamesAPathThatIsNoFile) {
  const auto reading = [&](const std::string& path) {
    return [=, this] { SparseMatrix::read_matrix_market(device, path, Type::f64); };
  };
  const std::string path = scratch.path();
  const std::string folder = scratch.path().parent_path();
  scratch.write(real("0 0 0"));
  EXPECT_THAT(reading(path + "x"), throws<FileError>(path + "x: cannot be opened: No such file"));
  EXPECT_THAT(reading(folder), throws<FileError>(folder + ": cannot be read: Is a directory"));
  EXPECT_THAT(reading(path + "\0x"s), throws<FileError>("NUL"));
}

}  // namespace
}  // namespace upsweep::testing

// Making a matrix, misusing it, and sharing it.
#include <cmath>
#include <functional>
#include <thread>

#include "runtime/queue.hpp"
#include "spmv/sample.hpp"
#include "spmv/temporary_file.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using Ints = std::vector<std::int32_t>;
using Longs = std::vector<std::int64_t>;

class SpmvPlan : public DeviceTest {
 protected:
  /// A call that makes a matrix of ones with 3 columns.
  template <class Offsets = Ints, class Indices = Ints>
  auto making(std::size_t rows, const Offsets& offsets, const Indices& indices) {
    return [=, this] {
      return SparseMatrix::from_csr(device, rows, 3, HostView(offsets), HostView(indices),
                                    HostView(Numbers(indices.size(), 1)));
    };
  }

  const Sample split = with_row_lengths({3, 20'000, 0, 9000}, 20'000, 10);
};
UPSWEEP_RUN_ON_EVERY_BACKEND(SpmvPlan);

TEST_P(SpmvPlan, AddsDuplicatesAndKeepsExplicitZeros) {
  const Sample sample{4, {0, 4, 4, 5, 8}, {3, 0, 3, 3, 1, 2, 2, 0}, {1, 2, 4, 8, 0, 5, -5, 7}};
  const SparseMatrix matrix = sample.on(device, Type::f32);
  EXPECT_EQ(matrix.rows(), 4);
  EXPECT_EQ(matrix.columns(), 4);
  EXPECT_EQ(matrix.entries(), 5);
  EXPECT_EQ(matrix.type(), Type::f32);
  EXPECT_EQ(multiply(matrix, {1, 10, 100, 1000}), (Numbers{13002, 0, 0, 7}));
}

TEST_P(SpmvPlan, TakesIndicesOfEveryWideType) {
  const Numbers expected{101, 10};
  EXPECT_EQ(multiply(making(2, Ints{0, 2, 3}, Longs{0, 2, 1})(), {1, 10, 100}), expected);
  const auto make_unsigned =
      making(2, std::vector<std::uint64_t>{0, 2, 3}, std::vector<std::uint32_t>{0, 2, 1});
  EXPECT_EQ(multiply(make_unsigned(), {1, 10, 100}), expected);
}

TEST_P(SpmvPlan, CopiesArraysThatMove) {
  const SparseMatrix matrix =
      SparseMatrix::from_csr(device, 2, 3, MovingArray(Ints{0, 2, 3}), MovingArray(Ints{2, 0, 1}),
                             MovingArray(Numbers{1, 2, 3}));
  EXPECT_EQ(multiply(matrix, {1, 10, 100}), (Numbers{102, 30}));
}

TEST_P(SpmvPlan, NamesTheFirstBadOffsetOrColumn) {
  EXPECT_THAT(making(2, {1, 2, 3}, {0, 1}), throws("row offsets: start at 1, not at 0"));
  EXPECT_THAT(making(3, {0, 2, 1, 2}, {0, 1}), throws("row 1 ends at 1, before its start at 2"));
  EXPECT_THAT(making(2, {0, -1, 2}, {0, 1}), throws("row 0 ends at -1, before its start at 0"));
  EXPECT_THAT(making(2, {0, 7, 2}, {0, 1}), throws("row 0 ends at 7, past the 2 entries"));
  EXPECT_THAT(making(2, {0, 1, 1}, {0, 1}), throws("end at 1, but there are 2 entries"));
  EXPECT_THAT(making(3, {0, 1, 1, 3}, {0, 3, 4}), throws("entry 1, in row 2, is 3, but"));
  EXPECT_THAT(making(1, {0, 1}, {-1}), throws("entry 0, in row 0, is -1, but"));
  EXPECT_THAT(making(1, {0, 1}, Longs{(1LL << 32) + 1}), throws("is 4294967297, but"));
  Ints many(200'000, 0);
  many[70'000] = many[199'999] = 3;
  EXPECT_THAT(making(1, {0, 200'000}, many), throws("entry 70000,"));
  EXPECT_EQ(device.counters().bytes_live, 0);
}

TEST_P(SpmvPlan, RefusesWrongTypesAndLengths) {
  EXPECT_THAT(making(2, {0, 1}, {0}), throws("row offsets: has 2 elements, but 3"));
  EXPECT_THAT(making(1, Numbers{0, 1}, {0}), throws("row offsets: must be 4- or 8-byte"));
  EXPECT_THAT(making(1, {0, 1}, std::vector<std::int16_t>{0}), throws("column indices: must be"));
  EXPECT_THAT(making(~std::size_t{0}, {}, {}), throws("rows: 18446744073709551615 is more than"));
  const auto with = [&](std::size_t columns, const auto& values) {
    return [=, this] {
      SparseMatrix::from_csr(device, 1, columns, HostView(Ints{0, 1}), HostView(Ints{0}),
                             HostView(values));
    };
  };
  EXPECT_THAT(with(1U << 31, Numbers{1}), throws("columns: 2147483648 is more than"));
  EXPECT_THAT(with(1, Numbers{1, 2}), throws("values: has 2 elements, but 1"));
  EXPECT_THAT(with(1, Longs{1}),
              throws("values: a matrix holds floats, doubles or 4-byte integers"));
}

TEST_P(SpmvPlan, RefusesBadOperands) {
  const SparseMatrix matrix = with_diagonals(4, {0}).on(device, Type::i32);
  Array both = device.zeros(Type::i32, 8);
  const Span x = both.span().slice(0, 4);
  const Span y = both.span().slice(4, 8);
  Array floats = device.zeros(Type::f32, 4);
  Array foreign = open_device().zeros(Type::i32, 4);
  EXPECT_THAT([&] { matrix.multiply(both, y); }, throws("x: has 8 elements, but 4"));
  EXPECT_THAT([&] { matrix.multiply(x, y.slice(0, 3)); }, throws("y: has 3 elements, but 4"));
  EXPECT_THAT([&] { matrix.multiply(floats, y); }, throws("x: holds"));
  EXPECT_THAT([&] { matrix.multiply(x, floats); }, throws("y: holds"));
  EXPECT_THAT([&] { matrix.multiply(x, x); }, throws("y: overlaps x"));
  EXPECT_THAT([&] { matrix.multiply(x, both.span().slice(3, 7)); }, throws("y: overlaps x"));
  EXPECT_THAT([&] { matrix.multiply(foreign, y); }, throws("x: belongs to another device"));
  EXPECT_THAT([&] { matrix.multiply(x, foreign); }, throws("y: belongs to another device"));
  for (const double factor : {0.5, 0x1p32, -0x1p31 - 1, std::nan("")}) {
    EXPECT_THAT([&] { matrix.multiply(x, y, factor); }, throws("alpha: must be a whole number"));
    EXPECT_THAT([&] { matrix.multiply(x, y, 1, factor); }, throws("beta: must be a whole number"));
  }
}

TEST_P(SpmvPlan, MultiplyingAllocatesNothingAndTheLastHandleFreesAll) {
  {
    const SparseMatrix matrix = split.on(device, Type::f64);
    const Array x = device.zeros(Type::f64, split.columns);
    Array y = device.zeros(Type::f64, split.rows());
    const std::uint64_t allocations = device.counters().allocations;
    for (int i = 0; i < 3; ++i) matrix.multiply(x, y);
    EXPECT_EQ(device.counters().allocations, allocations);
  }
  EXPECT_EQ(device.counters().bytes_live, 0);
}

TEST_P(SpmvPlan, AnyAllocationMayFail) {
  const TemporaryFile file;
  file.write("%%MatrixMarket matrix coordinate pattern general\n2 3 3\n1 1\n1 3\n2 2\n");
  const std::vector<std::function<SparseMatrix()>> makers{
      making(2, Ints{0, 2, 3}, Longs{0, 2, 1}),
      [&] { return SparseMatrix::read_matrix_market(device, file.path(), Type::f32); }};
  for (const auto& make : makers) {
    int k = 1;
    for (;; ++k) {
      detail::fail_allocation(k);
      try {
        make();
        break;
      } catch (const OutOfMemory&) {
        EXPECT_EQ(device.counters().bytes_live, 0) << "allocation " << k;
        EXPECT_EQ(multiply(make(), {1, 10, 100}), (Numbers{101, 10}));
      }
    }
    detail::fail_allocation(0);
    EXPECT_GT(k, 4);
  }
}

TEST_P(SpmvPlan, ForksMultiplyOneMatrixAtOnce) {
  const SparseMatrix matrix = split.on(device, Type::f64);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&, thread] {
      constexpr int kRounds = 10;
      const Device own = thread == 0 ? device : device.fork();
      const double n = thread + 1;
      const Array x = own.copy_of(Numbers(split.columns, n));
      Array y = own.zeros(Type::f64, split.rows());
      matrix.multiply(x, y);
      const std::uint64_t allocations = own.counters().allocations;
      for (int round = 1; round < kRounds; ++round) matrix.multiply(x, y, 1, 1);
      EXPECT_EQ(own.counters().allocations, allocations);
      const double total = n * kRounds;
      EXPECT_EQ(to_numbers(own, y), (Numbers{3 * total, 20'000 * total, 0, 9000 * total}));
    });
  }
}

}  // namespace
}  // namespace upsweep::testing

// What the encoder chooses, and the CPU's vector targets.
#include <hwy/targets.h>

#include <set>
#include <span>

#include "spmv/sample.hpp"
#include "spmv/sliced/matrix.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using namespace detail::sliced;
using ::testing::ElementsAre;
using Lengths = std::vector<std::size_t>;

detail::Csr canonical(const Sample& sample) {
  return detail::copy_csr(sample.rows(), sample.columns, HostView(sample.offsets),
                          HostView(sample.indices), HostView(sample.values));
}

Matrix encode(const Sample& sample) { return {Device::cpu().queue(), canonical(sample), {}}; }

/// The distinct results of `property` over the slices.
template <class Property>
std::set<int> over_slices(const Sample& sample, const Property& property) {
  const Matrix matrix = encode(sample);
  std::set<int> results;
  for (const Slice& slice : std::span(matrix.layout().slices, matrix.layout().slice_count)) {
    if (slice.rows > 0) results.insert(property(slice));
  }
  return results;
}

TEST(SpmvLayout, StoresColumnsInTheFewestBytes) {
  const auto bytes = [](const Slice& slice) { return slice.offset_bytes; };
  const Lengths lengths(256, 4);
  EXPECT_THAT(over_slices(with_row_lengths(lengths, 400, 200), bytes), ElementsAre(1));
  EXPECT_THAT(over_slices(with_row_lengths(lengths, 9000, 9000), bytes), ElementsAre(2));
  EXPECT_THAT(over_slices(with_row_lengths(lengths, 1 << 20, 1 << 20), bytes), ElementsAre(4));
  Sample stencil = with_diagonals(1024, {0, 1, 2, 3, 30}, 50);
  stencil.columns = 2000;
  EXPECT_THAT(over_slices(stencil, bytes), ElementsAre(0));
}

TEST(SpmvLayout, StoresValuesInTheFewestBytes) {
  Sample sample = with_diagonals(100'000, {0});
  EXPECT_EQ(encode(sample).layout().values, Values::constant);
  sample.values = whole_numbers(100'000, 256);
  EXPECT_EQ(encode(sample).layout().values, Values::coded);
  sample.values.back() = 0.5;
  EXPECT_EQ(encode(sample).layout().values, Values::plain);
  sample.values.assign(100'000, 0.0);
  sample.values.back() = -0.0;
  EXPECT_EQ(encode(sample).layout().values, Values::coded);
}

TEST(SpmvLayout, ReordersRowsOnlyWhereTheirLengthsDiffer) {
  const auto scattered = [](const Slice& slice) { return slice.scattered; };
  Lengths lengths(256, 20);
  EXPECT_THAT(over_slices(with_row_lengths(lengths, 99, 99), scattered), ElementsAre(0));
  for (std::size_t row = 0; row < lengths.size(); row += 2) lengths[row] = 2;
  EXPECT_THAT(over_slices(with_row_lengths(lengths, 99, 99), scattered), ElementsAre(1));
}

TEST(SpmvLayout, SpreadsLongRowsOverBundles) {
  const Matrix matrix = encode(with_row_lengths({1024, 1025, 8192, 8193}, 9000, 1));
  EXPECT_EQ(matrix.layout().bundle_count, 4);
  EXPECT_EQ(matrix.layout().split_bundle_count, 2);
  EXPECT_EQ(matrix.layout().split_row_count, 1);
}

TEST(SpmvLayout, EveryVectorTargetGivesTheSameBits) {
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

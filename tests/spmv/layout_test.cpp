// What the encoder chooses, and the CPU's vector targets.
#include <hwy/targets.h>

#include "spmv/sample.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"

namespace upsweep::testing {
namespace {

using Lengths = std::vector<std::size_t>;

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

#include "spmv/sample.hpp"
#include "support/device_test.hpp"
#include "upsweep/recording.hpp"

namespace upsweep::testing {
namespace {

class SpmvGraph : public DeviceTest {};
UPSWEEP_RUN_ON_THE_GPU(SpmvGraph);

TEST_P(SpmvGraph, ARecordedMultiplyReplays) {
  const SparseMatrix matrix = with_row_lengths({3, 20'000}, 20'000, 10).on(device, Type::f64);
  const Array x = device.copy_of(Numbers(20'000, 1));
  Array y = device.zeros(Type::f64, 2);

  const Recording recording(device, [&] { matrix.multiply(x, y, 1, 1); });
  for (int i = 0; i < 2; ++i) recording.replay();
  EXPECT_EQ(to_numbers(device, y), (Numbers{9, 60'000}));
}

}  // namespace
}  // namespace upsweep::testing

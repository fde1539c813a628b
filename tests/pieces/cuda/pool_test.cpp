#include <cstdint>

#include "pieces/support.hpp"
#include "runtime/backend.hpp"
#include "runtime/cuda/cuda_queue.hpp"

namespace upsweep::testing {
namespace {

class PoolBudgetTest : public DeviceTest {};

// The budget must bind what is taken from the card, and not just what is in use.
TEST_P(PoolBudgetTest, CoversWhatThePoolHasCached) {
  constexpr std::size_t kStep = std::size_t{64} << 20;
  (void)device.allocate(Type::u8, 12 * kStep);
  const std::size_t limit = memory_use(device).live + (4 * kStep);
  const ScopedBudget budget(device, limit);
  cudaMemPool_t pool = detail::as_cuda(device.queue()).gpu().pool;
  std::uint64_t peak = 0;
  ASSERT_EQ(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &peak), cudaSuccess);
  const std::array streams{device, device.fork(), device.fork()};
  for (std::size_t turn = 0; turn < 12; ++turn) {
    (void)streams[turn % 3].zeros(Type::u8, (1 + (turn * 5 / 2 % 3)) * kStep);
  }
  ASSERT_EQ(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &peak), cudaSuccess);
  EXPECT_LE(peak, limit);
}

UPSWEEP_RUN_ON_THE_GPU(PoolBudgetTest);

}  // namespace
}  // namespace upsweep::testing

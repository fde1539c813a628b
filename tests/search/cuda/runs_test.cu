#include <gtest/gtest.h>

#include "expand/cuda/runs.cuh"

namespace upsweep::detail {
namespace {

// A cooperative launch of more blocks than the card can hold is an error.
TEST(GridRunsShape, HasOnlyTheBlocksThatSharedMemoryHolds) {
  const auto blocks = [](std::size_t shared_kib, std::size_t other_kib) {
    Gpu gpu{};
    gpu.multiprocessors = 40;
    gpu.shared_bytes_per_block = shared_kib * kKiB;
    return GridRuns::shape(gpu, 1 << 30, other_kib * kKiB).blocks;
  };
  EXPECT_EQ(blocks(64, 0), 80);
  EXPECT_EQ(blocks(64, 16), 40);
  EXPECT_EQ(blocks(99, 16), 80);
  EXPECT_EQ(blocks(227, 16), 80);
}

}  // namespace
}  // namespace upsweep::detail

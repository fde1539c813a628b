// The repair for a GPU that serves a warp's atomics out of lane order. None is known to, so no
// input reaches it; here it gets a shuffled tile.
#include <algorithm>
#include <numeric>
#include <random>

#include "runtime/backend.hpp"
#include "runtime/call.hpp"
#include "sort/cuda/sample/tile.cuh"
#include "sort/cuda/sample_code.hpp"
#include "support/device_test.hpp"

#if UPSWEEP_SAMPLE_SORT_CODE
#include "sort/cuda/sample/tile_sort.cuh"
#endif

namespace upsweep::testing {
namespace {

namespace sample = detail::sample;
using Tile = sample::Tile<std::uint32_t, std::uint32_t>;

/// Puts the `origins` in the order of their `keys`, if the check finds them out of it.
__global__ void repair([[maybe_unused]] const std::uint32_t* keys,
                       [[maybe_unused]] std::uint32_t* origins, [[maybe_unused]] unsigned length) {
#if UPSWEEP_SAMPLE_SORT_CODE
  auto& shared = Tile::shared();
  if (threadIdx.x == 0) shared.work.order = {};
  for (unsigned i = threadIdx.x; i < length; i += sample::kThreads) {
    shared.keys[i] = keys[i];
    shared.words[i] = origins[i];
  }
  __syncthreads();
  if (!sample::is_sorted<Tile>(length)) sample::repair<Tile>(length, sample::Ranking<Tile>());
  for (unsigned i = threadIdx.x; i < length; i += sample::kThreads) origins[i] = shared.words[i];
#endif
}

class GpuSortRepair : public DeviceTest {};
UPSWEEP_RUN_ON_THE_GPU(GpuSortRepair);

TEST_P(GpuSortRepair, PutsTiesBackInOrder) {
  const detail::Call call(device);
  if (!sample::has_code(repair)) GTEST_SKIP() << "this GPU sorts with CUB";
  constexpr unsigned kLength = 1001;
  std::vector<std::uint32_t> keys(kLength);
  for (unsigned i = 0; i < kLength; ++i) keys[i] = i / 100;
  std::vector<std::uint32_t> sorted(kLength);
  std::iota(sorted.begin(), sorted.end(), 0);
  std::vector<std::uint32_t> shuffled = sorted;
  for (unsigned i = 0; i + 100 <= kLength; i += 100) {
    std::shuffle(&shuffled[i], &shuffled[i + 100], std::mt19937(i));
  }
  const Array given_keys = device.copy_of(keys);
  Array origins = device.copy_of(shuffled);
  detail::allow_shared_memory(repair, sizeof(Tile::Shared));
  detail::launch(detail::as_cuda(device.queue()), repair,
                 {1, sample::kThreads, sizeof(Tile::Shared)}, given_keys.span().as<std::uint32_t>(),
                 origins.span().as<std::uint32_t>(), kLength);
  EXPECT_EQ(device.to_vector<std::uint32_t>(origins), sorted);
}

}  // namespace

bool has_sample_sort_code(const Device& device) {
  const detail::Call call(device);
  return sample::has_code(repair);
}

}  // namespace upsweep::testing

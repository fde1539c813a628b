// The repairs for a GPU that serves a warp's atomics out of lane order. None is known to, so no
// input reaches them; here they get shuffled tiles.
#include <algorithm>
#include <numeric>
#include <random>

#include "runtime/backend.hpp"
#include "runtime/call.hpp"
#include "sort/cuda/sample/tile.cuh"
#include "support/device_test.hpp"

#if UPSWEEP_SAMPLE_SORT_CODE
#include "sort/cuda/sample/settle.cuh"
#endif

namespace upsweep::testing {
namespace {

namespace sample = detail::sample;
using Tile = sample::Tile<std::uint32_t, std::uint32_t>;

/// Sorts `words` twice: as words, and as keys in their high halves with origins in their low ones.
__global__ void repair([[maybe_unused]] const std::uint32_t* words,
                       [[maybe_unused]] unsigned length, [[maybe_unused]] std::uint32_t* results) {
#if UPSWEEP_SAMPLE_SORT_CODE
  auto& shared = Tile::shared();
  const auto for_each = [&](auto body) {
    for (unsigned i = threadIdx.x; i < length; i += sample::kThreads) body(i);
    __syncthreads();
  };
  for_each([&](unsigned i) { shared.words[i] = words[i]; });
  sample::ensure_ascending<Tile>(shared.words, length);
  for_each([&](unsigned i) { results[i] = shared.words[i]; });

  for_each([&](unsigned i) {
    shared.keys[i] = words[i] >> 16;
    shared.sort.origins[i] = static_cast<std::uint16_t>(words[i]);
  });
  if (!sample::is_sorted<Tile>(length)) sample::settle<Tile>(length, 0, true);
  for_each(
      [&](unsigned i) { results[length + i] = shared.keys[i] << 16 | shared.sort.origins[i]; });
#endif
}

class GpuSortRepair : public DeviceTest {};
UPSWEEP_RUN_ON_THE_GPU(GpuSortRepair);

TEST_P(GpuSortRepair, PutsTiesBackInOrder) {
  const detail::Call call(device);
  if (!sample::has_code(repair)) GTEST_SKIP() << "this GPU sorts with CUB";
  constexpr unsigned kLength = 1001;
  std::vector<std::uint32_t> sorted(kLength);
  for (unsigned i = 0; i < kLength; ++i) sorted[i] = (i / 100) << 16 | i;
  std::vector<std::uint32_t> shuffled = sorted;
  for (unsigned i = 0; i + 100 <= kLength; i += 100) {
    std::shuffle(&shuffled[i], &shuffled[i + 100], std::mt19937(i));
  }
  const Array words = device.copy_of(shuffled);
  Array results = device.zeros(Type::u32, 2UL * kLength);
  detail::allow_shared_memory(repair, sizeof(Tile::Shared));
  detail::launch(detail::as_cuda(device.queue()), repair,
                 {1, sample::kThreads, sizeof(Tile::Shared)}, words.span().as<std::uint32_t>(),
                 kLength, results.span().as<std::uint32_t>());
  EXPECT_EQ(device.to_vector<std::uint32_t>(results.span().slice(0, kLength)), sorted);
  EXPECT_EQ(device.to_vector<std::uint32_t>(results.span().slice(kLength, 2UL * kLength)), sorted);
}

}  // namespace
}  // namespace upsweep::testing

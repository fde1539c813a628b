// What only a GPU can be asked: to replay a graph, and to survive its own kind of sample.
#include "select/check.hpp"
#include "select/cuda/geometry.hpp"
#include "sort/inputs.hpp"
#include "support/arrays.hpp"
#include "support/device_test.hpp"
#include "upsweep/recording.hpp"

namespace upsweep::testing {
namespace {

using namespace detail::selection;

class TopKOnGpu : public DeviceTest {};
UPSWEEP_RUN_ON_THE_GPU(TopKOnGpu);

TEST_P(TopKOnGpu, AMisleadingSampleChangesNothing) {
  check_misleading_samples(device, Geometry::of(70'000, 1000, 0).sample, 1000);
}

TEST_P(TopKOnGpu, GraphsReplayOnNewInput) {
  constexpr std::size_t kLength = 200'000;
  for (const std::size_t k : {100, 150'000}) {
    const TopKPlan plan(device, {.k = k}, kLength);
    Array input = device.allocate(Type::i32, kLength);
    Array top_keys = device.allocate(Type::i32, k);
    Array indices = device.allocate(Type::i32, k);
    const Recording recording(device, [&] { plan.run(input, top_keys, indices); });
    for (const char* shape : {"uniform", "all equal", "sorted"}) {
      const Column keys = make_keys(shape, Type::i32, kLength, 1);
      std::vector<std::size_t> expected = ranking(plan.config(), keys);
      expected.resize(k);
      device.upload(keys.view(), input);
      recording.replay();
      EXPECT_TRUE(same_bits(to_indices(Column(device, indices)), expected)) << shape;
    }
  }
}

TEST(TopKGeometry, FitsItsBoundsAtEveryLength) {
  for (std::size_t k = 1; k <= kMaxSampledK; k += (k / 3) + 1) {
    std::size_t most_so_far = 0;
    for (std::size_t n = std::max(k, kMaxDirectLength + 1); n < (std::size_t{1} << 40);
         n += n / 7) {
      const Geometry geometry = Geometry::of(n, k, 0);
      most_so_far = std::max(most_so_far, geometry.entries());
      ASSERT_LE(geometry.buckets, kMaxBuckets) << k << " of " << n;
      ASSERT_GE(geometry.entries(), k) << k << " of " << n;
      ASSERT_LE(most_so_far, Geometry::most_entries(n, k)) << k << " of " << n;
    }
  }
}

}  // namespace
}  // namespace upsweep::testing
